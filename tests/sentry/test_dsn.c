/* Which DSNs are accepted, where each one posts, and how a wrong one is named. Nothing is sent. */
#include "store/dsn.h"
#include "support/check.h"

static void dsn_gives_its_endpoint_and_keys(void)
{
    static const char *const cases[][4] = {
        {"https://abc@o1.sentry.invalid/42", "https://o1.sentry.invalid/api/42/envelope/", "abc", ""},
        {"http://abc:def@host.invalid:9000/a/b/7", "http://host.invalid:9000/a/b/api/7/envelope/", "abc", "def"},
        {" \t\r\nHTTPS://abc:@host.invalid/7//\n", "https://host.invalid/api/7/envelope/", "abc", ""},
        {"http://abc@[::1]:65535/007", "http://[::1]:65535/api/007/envelope/", "abc", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dsn_parts d;
        problem why;
        CHECK_THAT(dsn_parse(cases[i][0], &d, &why), "%s: %s", cases[i][0], why.text);
        CHECK_THAT(strcmp(d.url, cases[i][1]) == 0, "%s", d.url);
        CHECK(strcmp(d.key, cases[i][2]) == 0 && strcmp(d.secret, cases[i][3]) == 0);
    }
}

static void wrong_dsn_is_named_without_its_key(void)
{
    static const char *const cases[][2] = {
        {NULL, "is empty"},
        {" \n", "is empty"},
        {"KEY9@host.invalid/1", "does not start"},
        {"ftp://KEY9@host.invalid/1", "does not start"},
        {"\"https://KEY9@host.invalid/1\"", "does not start"},
        {"https://host.invalid/1", "key"},
        {"https://@host.invalid/1", "key"},
        {"https://KEY9,x=y@host.invalid/1", "key"},
        {"https://KEY9\r\nX: y@host.invalid/1", "whitespace"},
        {"https://KEY9@/1", "host"},
        {"https://KEY9@one.invalid@two.invalid/1", "host"},
        {"https://KEY9@[::1/1", "host"},
        {"https://KEY9@host.invalid:/1", "port"},
        {"https://KEY9@host.invalid:0/1", "port"},
        {"https://KEY9@host.invalid:65536/1", "port"},
        {"https://KEY9@host.invalid:18446744073709551696/1", "port"},
        {"https://KEY9@host.invalid", "project"},
        {"https://KEY9@host.invalid/", "project"},
        {"https://KEY9@host.invalid/1/..", "project"},
        {"https://KEY9@host.invalid/1?timeout=2", "query"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem why;
        CHECK_THAT(!dsn_check(cases[i][0], &why), "case %zu", i);
        CHECK_THAT(strstr(why.text, cases[i][1]) && !strstr(why.text, "KEY9"), "case %zu: %s", i, why.text);
    }
}

static void longest_dsn_fits_and_one_more_byte_is_refused(void)
{
    char text[DSN_SIZE + 1];
    text_format(text, sizeof text, "http://k@h/%0*d", DSN_SIZE, 1);
    dsn_parts d;
    problem why;
    CHECK(!dsn_parse(text, &d, &why) && strstr(why.text, "too long"));
    text[DSN_SIZE - 1] = '\0';
    CHECK(dsn_parse(text, &d, &why) && text_ends_with(d.url, "0/envelope/"));
}

int main(void)
{
    RUN(dsn_gives_its_endpoint_and_keys);
    RUN(wrong_dsn_is_named_without_its_key);
    RUN(longest_dsn_fits_and_one_more_byte_is_refused);
    return 0;
}
