/* Shortens a report's JSON before it is parsed, for readers of thousands of reports. */
#ifndef CRASHCAM_REPORT_SKIM_H
#define CRASHCAM_REPORT_SKIM_H

#include <stddef.h>

/* Cuts each array of the outermost object to its first element, in place, and returns the new size. `json[size]`
 * is zero. Any input is safe; what is cut off or has a zero byte stays invalid. */
size_t skim_json(char *json, size_t size);

#endif
