/* The bodies that crashcam.h uses under CRASHCAM_DISABLED. Do not include this file yourself.
 * SPDX-License-Identifier: MIT */
#if defined(CRASHCAM_H) && defined(CRASHCAM_DISABLED)

/* clang-format off */
CRASHCAM_API crashcam_result crashcam_start(const crashcam_options *options, crashcam **cam)
{ (void)options; if (cam) { *cam = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API void crashcam_stop(crashcam *cam)
{ (void)cam; }
CRASHCAM_API const char *crashcam_result_string(crashcam_result result)
{ (void)result; return "crashcam is compiled out (CRASHCAM_DISABLED)"; }
CRASHCAM_API const char *crashcam_version(void)
{ return CRASHCAM_VERSION; }
CRASHCAM_API const char *crashcam_id(const crashcam *cam)
{ (void)cam; return ""; }
CRASHCAM_API crashcam_result crashcam_submit_pixels(crashcam *cam, const crashcam_pixels *pixels)
{ (void)cam; (void)pixels; return CRASHCAM_OFF; }
CRASHCAM_API bool crashcam_wants_frame(crashcam *cam)
{ (void)cam; return false; }
CRASHCAM_API void crashcam_heartbeat(crashcam *cam)
{ (void)cam; }
CRASHCAM_API crashcam_result crashcam_set_masks(crashcam *cam, const crashcam_rect *rects, size_t count)
{ (void)cam; (void)rects; (void)count; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_set_paused(crashcam *cam, bool paused)
{ (void)cam; (void)paused; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_discard(crashcam *cam)
{ (void)cam; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_set_upload_allowed(crashcam *cam, bool allowed)
{ (void)cam; (void)allowed; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_submit_audio(crashcam *cam, const crashcam_audio *audio)
{ (void)cam; (void)audio; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_mark(crashcam *cam, const char *category, const char *text)
{ (void)cam; (void)category; (void)text; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_set_tag(crashcam *cam, const char *key, const char *value)
{ (void)cam; (void)key; (void)value; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_attach_file(crashcam *cam, const char *path)
{ (void)cam; (void)path; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_save(crashcam *cam, uint32_t timeout_ms, char *path, size_t path_size)
{ (void)cam; (void)timeout_ms; if (path && path_size) { path[0] = '\0'; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_save_with_words(crashcam *cam, const crashcam_words *words,
                                                      uint32_t timeout_ms, char *path, size_t path_size)
{ (void)words; return crashcam_save(cam, timeout_ms, path, path_size); }
CRASHCAM_API crashcam_result crashcam_report_crash(crashcam *cam, uint32_t timeout_ms, char *path,
                                                   size_t path_size)
{ return crashcam_save(cam, timeout_ms, path, path_size); }
CRASHCAM_API void crashcam_note_fault(crashcam *cam, uint32_t signal_or_exception)
{ (void)cam; (void)signal_or_exception; }
CRASHCAM_API crashcam_result crashcam_prepare_thread(crashcam *cam)
{ (void)cam; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_report_exception(crashcam *cam, const crashcam_exception *exception,
                                                       uint32_t timeout_ms, char *path, size_t path_size)
{ (void)exception; return crashcam_save(cam, timeout_ms, path, path_size); }
/* clang-format on */

CRASHCAM_API crashcam_result crashcam_get_stats(const crashcam *cam, crashcam_stats *stats)
{
    (void)cam;
    for (size_t i = sizeof(uint32_t); stats && stats->struct_size <= 4096 && i < stats->struct_size; i++) {
        ((unsigned char *)stats)[i] = 0;
    }
    return CRASHCAM_OFF;
}

#endif
