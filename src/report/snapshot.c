/* Keeps a complete, recent clip at the path that the game named. */
#include "store/snapshot.h"
#include "report/clip_request.h"
#include "report/report.h"

static void snapshot_folder(const settings *s, char out[OS_PATH_SIZE])
{
    text_copy(out, OS_PATH_SIZE, s->snapshot_path);
    path_to_parent(out);
}

/* Beside the snapshot, for the rename; with the id, for games that name the same one. */
static bool snapshot_draft_path(const settings *s, char out[OS_PATH_SIZE])
{
    char folder[OS_PATH_SIZE];
    char name[64];
    snapshot_folder(s, folder);
    text_format(name, sizeof name, ".snapshot-%s", s->id);
    return path_join(out, OS_PATH_SIZE, folder, name);
}

void report_remove_snapshot_draft(const recording *rec)
{
    char draft[OS_PATH_SIZE];
    if (rec->settings.snapshot_path[0] && snapshot_draft_path(&rec->settings, draft)) {
        os_remove_file(draft);
    }
}

bool report_snapshot(ring *r, const recording *rec, int64_t cut_ns, problem *why)
{
    const char *path = rec->settings.snapshot_path;
    char folder[OS_PATH_SIZE];
    char draft[OS_PATH_SIZE];
    snapshot_folder(&rec->settings, folder);
    if (!snapshot_draft_path(&rec->settings, draft) || !path_make_directories(folder)) {
        return problem_set_os(why, "cannot write the snapshot %s", path);
    }
    /* Not synced: it is for a crash reporter of this same boot, and the ring is what survives a power cut. */
    clip_request request = report_clip_request(rec, cut_ns);
    clip *footage = NULL;
    clip_result result = r ? clip_write(r, &request, draft, &footage, why) : CLIP_EMPTY;
    clip_free(footage);
    if (result == CLIP_EMPTY) {
        return snapshot_remove(path, why);
    }
    if (result != CLIP_WRITTEN) {
        return false;
    }
    /* Asked last, so that a file which appears while the clip is written is seen too. */
    bool replaced = snapshot_is_replaceable(path, why) &&
                    (os_rename(draft, path) || problem_set_os(why, "cannot replace the snapshot %s", path));
    if (!replaced) {
        os_remove_file(draft);
    }
    return replaced;
}
