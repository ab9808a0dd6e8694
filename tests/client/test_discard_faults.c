/* A discard reaches the ring whichever allocation fails on the way. */
#include "client/fixture.h"
#include "recorder/writer.h"
#include "support/faults.h"

static const char secret[] = "test\0a private word";

static bool file_holds_secret(const char *path)
{
    size_t size;
    char *data = path_read_all(path, 64 << 20, &size);
    CHECK(data);
    bool found = memmem(data, size, secret, sizeof secret) != NULL;
    free(data);
    return found;
}

static void discarding(void *directory)
{
    char path[OS_PATH_SIZE];
    channel *c = small_channel_in(directory, false);
    recorder_state *state = state_create(c);
    writer *w = state ? writer_start(c, state) : NULL;
    CHECK(w && recording_ring_path(path, sizeof path, directory, channel_settings(c)->id));
    writer_append(w, RING_MARKS, &(ring_record){os_now_ns(), 0, sizeof secret, secret});
    writer_flush(w);
    CHECK(file_holds_secret(path));

    int64_t discarded_ns = channel_discard(c);
    faults_begin();
    writer_wipe(w, discarded_ns);
    writer_flush(w);
    fault f = faults_end();
    writer_end(w, false);
    CHECK_THAT(!file_holds_secret(path) && channel_wiped_ns(c) == discarded_ns, "%s failed", f.call);
    CHECK(os_remove_file(path));
    state_destroy(state);
    channel_close(c);
}

int main(void)
{
    char directory[OS_PATH_SIZE];
    scratch_directory(directory);
    CHECK(faults_try_each(FAULT_MEMORY | FAULT_FILE, discarding, directory) > 3);
    CHECK(path_remove_tree(directory));
    return 0;
}
