/* A test game that uses sentry-native, joined to crashcam by crashcam_sentry.h. Besides game.h's flags:
 *   --out DIR, --database DIR, --dsn DSN
 *   --consent give|revoke|none   the SDK needs consent; `revoke` gives it and takes it back
 *   --hook keep|drop             set the on_crash hook, chained to one that keeps or drops the event
 * With --frames 0 it only lets the SDK send what the last run left. */
#include "crashcam_sentry.h"
#include "games/game.h"

#if CRASHCAM_SENTRY_HINTS
static sentry_value_t own_hook(const sentry_ucontext_t *context, sentry_value_t event, sentry_hint_t *hint,
                               void *verdict)
{
    (void)hint;
#else
static sentry_value_t own_hook(const sentry_ucontext_t *context, sentry_value_t event, void *verdict)
{
#endif
    (void)context;
    if (strcmp(verdict, "drop") == 0) {
        sentry_value_decref(event);
        return sentry_value_new_null();
    }
    sentry_value_set_by_key(event, "logger", sentry_value_new_string("the game's own hook"));
    return event;
}

static void start(game *g)
{
    static crashcam_sentry_hook hook = {.struct_size = sizeof hook, .timeout_ms = 20000, .next = own_hook};
    const char *consent = game_option(g, "--consent", "");
    sentry_options_t *sdk = sentry_options_new();
    sentry_options_set_dsn(sdk, game_option(g, "--dsn", ""));
    sentry_options_set_database_path(sdk, game_option(g, "--database", ""));
    sentry_options_set_release(sdk, "caves@2");
    sentry_options_set_auto_session_tracking(sdk, 0);
    sentry_options_set_shutdown_timeout(sdk, 20000);
    sentry_options_set_require_user_consent(sdk, consent[0] != '\0');
    hook.next_user_data = (void *)game_option(g, "--hook", NULL);
    if (hook.next_user_data) {
        sentry_options_set_on_crash(sdk, crashcam_sentry_on_crash, &hook);
    }
    if (g->frames > 0) {
        crashcam_options options = {.struct_size = sizeof options,
                                    .directory = game_option(g, "--out", NULL),
                                    .width = 640,
                                    .height = 360};
        CHECK(crashcam_sentry_start(sdk, &options, &g->cam) == CRASHCAM_OK);
    }
    hook.cam = g->cam;
    CHECK(sentry_init(sdk) == 0);
    crashcam_sentry_link(g->cam);
    if (consent[0] && strcmp(consent, "none") != 0) {
        sentry_user_consent_give();
        crashcam_sentry_follow_consent(g->cam);
    }
    if (strcmp(consent, "revoke") == 0) {
        sentry_user_consent_revoke();
        crashcam_sentry_follow_consent(g->cam);
    }
}

static void present(game *g)
{
    static uint32_t pixels[640 * 360];
    game_block blocks[GAME_MAX_BLOCKS];
    CHECK((size_t)g->width * g->height == COUNT_OF(pixels));
    size_t count = game_picture(g, blocks);
    for (const game_block *b = blocks; b < blocks + count; b++) {
        for (uint32_t i = 0; i < b->width * b->height; i++) {
            pixels[(b->y + i / b->width) * g->width + b->x + i % b->width] =
                (uint32_t)(b->rgb[0] << 16 | b->rgb[1] << 8 | b->rgb[2]);
        }
    }
    crashcam_pixels picture = {
        .struct_size = sizeof picture, .data = pixels, .width = g->width, .height = g->height};
    crashcam_submit_pixels(g->cam, &picture);
    game_presented(g);
}

int main(int count, char **arguments)
{
    game g;
    game_start(&g, count, arguments);
    start(&g);
    while (g.frames > 0 && game_next_frame(&g)) {
        present(&g);
    }
    return sentry_close();
}
