/* Makes a whole folder survive a power cut, in about the time of one sync. */
#ifndef CRASHCAM_REPORT_SYNC_H
#define CRASHCAM_REPORT_SYNC_H

#include "os/text.h"

/* Syncs the folder and everything under it. */
bool sync_tree(const char *folder, problem *why);

#endif
