/* What extension.c starts and stops. Unless a call says otherwise, it is for the main thread. */
#ifndef CRASHCAM_GODOT_PARTS_H
#define CRASHCAM_GODOT_PARTS_H

#include "engine.h"
#include "settings.h"

/* Null in the editor, and when recording is off or could not start. It is set before any script runs. */
extern crashcam *recording;

/* ---- singleton.c: what scripts call ---- */

void singleton_start(void);
void singleton_stop(void);

/* ---- log.c: marks from Godot's log, and reports from script errors ---- */

void log_start(const project_settings *settings);
void log_stop(void);

/* ---- sound.c: an effect that listens to the master bus ---- */

void sound_register(void);
void sound_start(void);
void sound_frame(void);
/* Once this returns, the audio thread no longer uses the recording. */
void sound_unregister(void);

/* ---- input.c: the main window's events ---- */

void input_start(const variant *root, const char *keys);

/* ---- picture.c: the main viewport, after each frame ---- */

void picture_start(const variant *root);
void picture_frame(void);
void picture_stop(void);

#endif
