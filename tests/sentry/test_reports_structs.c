/* crashcam_reports.h, called wrongly and by games that were built against other versions. */
#include "crashcam_reports.h"
#include "support/check.h"

static crashcam_result try_open(const void *options)
{
    crashcam_reports *reports = (crashcam_reports *)&options;
    crashcam_result result = crashcam_reports_open(options, &reports);
    CHECK((result == CRASHCAM_OK) == (reports != NULL));
    crashcam_reports_close(reports);
    return result;
}

static void options_of_a_later_version_work_while_their_new_fields_are_zero(void)
{
    struct {
        crashcam_reports_options known;
        const void *added;
    } later = {{.struct_size = sizeof later, .directory = "no-such-directory"}, NULL};
    CHECK(try_open(&later) == CRASHCAM_OK);
    later.added = &later;
    CHECK(try_open(&later) == CRASHCAM_ERROR_UNKNOWN_FIELD);
    later.known.struct_size = 0;
    CHECK(try_open(&later) == CRASHCAM_ERROR_STRUCT_SIZE);
}

static void missing_arguments_are_named(void)
{
    crashcam_reports_options options = {.struct_size = sizeof options};
    CHECK(try_open(NULL) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(try_open(&options) == CRASHCAM_ERROR_OPTION_DIRECTORY);
    CHECK(crashcam_reports_open(&options, NULL) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(crashcam_reports_get(NULL, 0, NULL) == CRASHCAM_ERROR_ARGUMENT);
}

static void null_list_does_nothing_and_leaves_no_stale_info(void)
{
    static struct {
        crashcam_report_info known;
        uint64_t added;
    } later = {{.struct_size = sizeof later, .state = CRASHCAM_REPORT_HELD}, 1};
    CHECK(crashcam_reports_get(NULL, 0, &later.known) == CRASHCAM_OFF);
    CHECK(later.known.struct_size == sizeof later && later.known.state == 0 && later.added == 0);
    later.known.struct_size = 8;
    CHECK(crashcam_reports_get(NULL, 0, &later.known) == CRASHCAM_ERROR_STRUCT_SIZE);
    CHECK(crashcam_reports_count(NULL) == 0);
    CHECK(crashcam_reports_send(NULL, 0) == CRASHCAM_OFF && crashcam_reports_delete(NULL, 0) == CRASHCAM_OFF);
}

int main(void)
{
    RUN(options_of_a_later_version_work_while_their_new_fields_are_zero);
    RUN(missing_arguments_are_named);
    RUN(null_list_does_nothing_and_leaves_no_stale_info);
    return 0;
}
