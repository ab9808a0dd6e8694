/* The project settings under crashcam/. */
#ifndef CRASHCAM_GODOT_SETTINGS_H
#define CRASHCAM_GODOT_SETTINGS_H

#include "crashcam.h"

/* Longer than any text that the library accepts, so that it is the library that refuses one. */
typedef char setting_text[CRASHCAM_PATH_SIZE];

typedef struct project_settings {
    crashcam_options options; /* its texts point below */
    setting_text directory, encoder, dsn, environment, release, program, input_keys;
    uint32_t enabled, sound, input, log, script_errors, pushed_errors;
} project_settings;

/* Shows them in the editor, and gives each its default where the project does not name it. */
void settings_declare(void);
/* Obeys feature overrides, such as `.release`. */
void settings_read(project_settings *settings);

#endif
