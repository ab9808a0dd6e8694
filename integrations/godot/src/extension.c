/* The entry point, and the life of the recording within that of the engine. */
#include "os/files.h"
#include "os/os.h"
#include "parts.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#include <sys/stat.h>
#define EXPORTED __attribute__((visibility("default")))
#endif

crashcam *recording;

static project_settings settings;
static variant root; /* the main window, while the main loop runs */

static void say(void *user_data, uint32_t level, const char *message)
{
    (void)user_data;
    if (level == CRASHCAM_LOG_ERROR) {
        engine_error("%s", message);
    } else if (level == CRASHCAM_LOG_WARNING) {
        engine_warning("%s", message);
    }
}

/* Its folder lies beside this library, in the project and in an exported game alike. */
static void locate_recorder(char *path, size_t size)
{
    char folder[OS_PATH_SIZE] = "";
    os_module_path(folder, sizeof folder);
    path_to_parent(folder);
    text_format(path, size, "%s/crashcam-recorder/bin/%s", folder, os_recorder_file_name);
#ifndef _WIN32
    /* Godot's export and its asset installer both drop the executable bit. */
    struct stat facts;
    if (!os_is_program(path) && stat(path, &facts) == 0) {
        chmod(path, facts.st_mode | S_IXUSR | S_IXGRP | S_IXOTH);
    }
#endif
}

static void start_recording(void)
{
    char recorder[OS_PATH_SIZE];
    locate_recorder(recorder, sizeof recorder);
    crashcam_options options = settings.options;
    options.recorder_path = recorder;
    options.log_callback = say;
    crashcam_result result = crashcam_start(&options, &recording);
    if (result == CRASHCAM_OK) {
        char version[CRASHCAM_MAX_TAG_VALUE + 1];
        variant info = ASK("Engine", "get_version_info");
        crashcam_set_tag(recording, "godot",
                         as_text(CALL(&info, "get", of_text("string")), version, sizeof version));
        release(info);
        log_start(&settings);
    } else if (result != CRASHCAM_OFF) {
        engine_error("the game is not being recorded: %s", crashcam_result_string(result));
    }
}

/* Before any script is loaded, so that a crash while loading has its report. */
static void initialize(void *data, int32_t level)
{
    (void)data;
    if (level != LEVEL_SCENE) {
        return;
    }
    settings_declare();
    settings_read(&settings);
    singleton_start();
    sound_register();
    if (settings.enabled && !as_bool(ASK("Engine", "is_editor_hint"))) {
        start_recording();
    }
}

/* The main scene exists, but no node is ready yet. */
static void start_up(void)
{
    if (!recording) {
        return;
    }
    if (settings.sound) {
        sound_start();
    }
    variant loop = ASK("Engine", "get_main_loop");
    if (is_a(&loop, "SceneTree")) {
        root = CALL(&loop, "get_root");
        picture_start(&root);
        if (settings.input) {
            input_start(&root, settings.input_keys);
        }
    } else {
        engine_warning("reports will have no clip, because the main loop is not a SceneTree");
    }
    release(loop);
}

static void frame(void)
{
    if (recording) {
        picture_frame();
        sound_frame();
    }
}

static void shut_down(void)
{
    picture_stop();
    release(root);
    root = NIL;
}

/* After the scene and the scripts are gone, so that a crash on the way out has its report too. */
static void deinitialize(void *data, int32_t level)
{
    (void)data;
    if (level != LEVEL_SCENE) {
        return;
    }
    sound_unregister();
    log_stop();
    singleton_stop();
    crashcam_stop(recording);
    recording = NULL;
}

EXPORTED bool crashcam_godot_init(interface_lookup lookup, void *library, initialization *out);

bool crashcam_godot_init(interface_lookup lookup, void *library, initialization *out)
{
    if (!engine_open(lookup, library)) {
        return false;
    }
    *out = (initialization){.minimum_level = LEVEL_SCENE, .initialize = initialize, .deinitialize = deinitialize};
    godot.register_main_loop_callbacks(library, &(main_loop_callbacks){start_up, shut_down, frame});
    return true;
}
