/* Calls the crash hook as each form of the SDK would, in C and in C++, and prints what it asks of the SDK.
 * Usage: hook_game DIRECTORY keep|drop */
#include "crashcam_sentry.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { EVENT = 1, ATTACHMENT = 2 };
static char the_hint;

static sentry_value_t value_of(uint64_t number)
{
    sentry_value_t value = {number};
    return value;
}

int sentry_value_is_null(sentry_value_t value)
{
    return value.opaque == 0;
}

#ifdef STUB_HINTS
#define HINT_PARAMETER sentry_hint_t *hint,
#define HINT (sentry_hint_t *)&the_hint,

sentry_value_t sentry_attachment_from_file(const char *path)
{
    printf("file %s\n", path);
    return value_of(ATTACHMENT);
}

void sentry_attachment_set_content_type(sentry_value_t attachment, const char *type)
{
    printf("type %s\n", attachment.opaque == ATTACHMENT ? type : "of another");
}

sentry_uuid_t sentry_hint_add_attachment(sentry_hint_t *hint, sentry_value_t attachment)
{
    sentry_uuid_t id = {{0}};
    puts((void *)hint == &the_hint && attachment.opaque == ATTACHMENT ? "added" : "lost");
    return id;
}
#else
#define HINT_PARAMETER
#define HINT

sentry_attachment_t *sentry_attach_file(const char *path)
{
    printf("file %s\n", path);
    return (sentry_attachment_t *)&the_hint;
}

void sentry_attachment_set_content_type(sentry_attachment_t *attachment, const char *type)
{
    printf("type %s\n", (void *)attachment == &the_hint ? type : "of another");
}
#endif

static sentry_value_t own_hook(const sentry_ucontext_t *context, sentry_value_t event,
                               HINT_PARAMETER void *verdict)
{
#ifdef STUB_HINTS
    context = (void *)hint == &the_hint ? context : NULL;
#endif
    puts(context ? "chained" : "misled");
    return strcmp((const char *)verdict, "drop") == 0 ? value_of(0) : event;
}

int main(int count, char **arguments)
{
    static uint32_t grey[128 * 128];
    static crashcam_options options;
    static crashcam_pixels pixels;
    crashcam_sentry_hook hook = {sizeof hook, 60000, NULL, own_hook, arguments[count - 1]};
    options.struct_size = sizeof options;
    options.directory = arguments[1];
    options.width = options.height = pixels.width = pixels.height = 128;
    pixels.struct_size = sizeof pixels;
    pixels.data = grey;
    crashcam_start(&options, &hook.cam);
    crashcam_submit_pixels(hook.cam, &pixels);

    sentry_ucontext_t context = {SIGBUS};
    sentry_crash_function_t on_crash = crashcam_sentry_on_crash;
    printf("event %d\n", (int)on_crash(&context, value_of(EVENT), HINT & hook).opaque);
    return 0;
}
