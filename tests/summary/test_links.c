/* The links from a summary to a report, for the paths of each system. */
#include "summary/links.h"
#include "support/check.h"

int main(void)
{
    static const struct {
        const char *base, *folder, *url;
    } cases[] = {
        {"/a/b", "/a/b/c", "c/x"},          {"/a/b", "/a/b", "x"},
        {"/a/b/c", "/a/b", "../x"},         {"/a/b", "/a/bc", "../bc/x"},
        {"/a/bc", "/a/b", "../b/x"},        {"/", "/a", "a/x"},
        {"/a/b", "/c", "../../c/x"},        {"/a", "/a/m:1 #?%(\")", "m%3A1%20%23%3F%25%28%22%29/x"},
        {"C:/a", "C:/b", "../b/x"},         {"C:/", "C:/b", "b/x"},
        {"C:/a", "D:/b", "file:///D:/b/x"}, {"C:/a", "//server/share", "file://server/share/x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        markup out;
        markup_start(&out);
        link_write(&out, cases[i].base, cases[i].folder, "x");
        char *url = markup_finish(&out);
        CHECK_THAT(url && strcmp(url, cases[i].url) == 0, "%s is not %s", url, cases[i].url);
        free(url);
    }
    return 0;
}
