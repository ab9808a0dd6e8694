/* Whatever is accepted as a DSN is safe in a request, and means the same when it is read again. */
#include "sentry/fuzz_text.h"
#include "store/dsn.h"

static void check_plain(const char *text, const char *forbidden)
{
    for (; *text; text++) {
        CHECK(*text > ' ' && *text < 0x7f && !strchr(forbidden, *text));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    dsn_parts first;
    dsn_parts second;
    problem why = {""};
    if (dsn_parse(text, &first, &why)) {
        check_plain(first.url, "@?#\\\"");
        check_plain(first.key, ",=\"");
        check_plain(first.secret, ",=\"");
        CHECK(first.key[0] && text_starts_with(first.url, "http") && text_ends_with(first.url, "/envelope/"));
        CHECK(dsn_parse(first.text, &second, NULL));
        CHECK(strcmp(first.text, second.text) == 0 && strcmp(first.url, second.url) == 0);
    } else {
        CHECK(why.text[0]);
    }
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {"https://0123456789abcdef@o1.sentry.invalid/42",
                                        " HTTP://key:secret@host.invalid:9000/a/b/7/\n", "http://k@[::1]:80/1"};
    fuzz_add_texts(add, seeds, COUNT_OF(seeds));
}
