/* The loop and the picture of every test game. */
#include "games/game.h"

#include "os/watch.h"

#include <inttypes.h>

const char *game_option(const game *g, const char *name, const char *fallback)
{
    for (int i = g->count - 1; i > 0; i--) {
        if (strcmp(g->arguments[i], name) == 0) {
            return i + 1 < g->count ? g->arguments[i + 1] : "";
        }
    }
    return fallback;
}

static void set_option(crashcam_options *options, const char *assignment)
{
    /* clang-format off */
#define FIELD(name, kind) {#name "=", offsetof(crashcam_options, name), kind}
    /* clang-format on */
    enum { SMALL, LARGE, TEXT, SHARE };
    static const struct {
        const char *prefix;
        size_t offset;
        int kind;
    } fields[] = {FIELD(window_ms, SMALL),
                  FIELD(fps, SMALL),
                  FIELD(width, SMALL),
                  FIELD(height, SMALL),
                  FIELD(bitrate_kbps, SMALL),
                  FIELD(keyframe_ms, SMALL),
                  FIELD(fragmented, SMALL),
                  FIELD(encoder, TEXT),
                  FIELD(max_clip_bytes, LARGE),
                  FIELD(snapshot_path, TEXT),
                  FIELD(snapshot_ms, SMALL),
                  FIELD(hang_ms, SMALL),
                  FIELD(after_ms, SMALL),
                  FIELD(keep_reports, SMALL),
                  FIELD(sentry_mode, SMALL),
                  FIELD(sentry_dsn, TEXT),
                  FIELD(release, TEXT),
                  FIELD(environment, TEXT),
                  FIELD(program, TEXT),
                  FIELD(recorder_path, TEXT),
                  FIELD(hold_uploads, SMALL),
                  FIELD(passive, SMALL),
                  FIELD(stacks, SMALL),
                  FIELD(minidump, SMALL),
                  FIELD(send, SMALL),
                  FIELD(user, TEXT),
                  FIELD(sample_rate, SHARE),
                  FIELD(pixel_aspect_width, SMALL),
                  FIELD(pixel_aspect_height, SMALL)};
    size_t i = 0;
    while (!text_starts_with(assignment, fields[i].prefix)) {
        i++;
        CHECK_THAT(i < COUNT_OF(fields), "no such option: %s", assignment);
    }
    const char *value = assignment + strlen(fields[i].prefix);
    void *field = (char *)options + fields[i].offset;
    if (fields[i].kind == TEXT) {
        *(const char **)field = value;
    } else if (fields[i].kind == SHARE) {
        *(float *)field = strtof(value, NULL);
    } else if (fields[i].kind == LARGE) {
        *(uint64_t *)field = strtoull(value, NULL, 10);
    } else {
        *(uint32_t *)field = (uint32_t)strtoul(value, NULL, 10);
    }
}

static void print_message(void *user, uint32_t level, const char *message)
{
    (void)user;
    (void)level;
    printf("log %s\n", message);
    fflush(stdout);
}

static void link_library(game *g, const char *directory)
{
    crashcam_options options = {
        .struct_size = sizeof options, .directory = directory, .log_callback = print_message};
    for (int i = 1; i + 1 < g->count; i++) {
        if (strcmp(g->arguments[i], "--set") == 0) {
            set_option(&options, g->arguments[i + 1]);
        }
    }
    crashcam_result result = crashcam_start(&options, &g->cam);
    printf("start %d %s\nid %s\n", result, crashcam_result_string(result), crashcam_id(g->cam));
    fflush(stdout);
}

void game_start(game *g, int count, char **arguments)
{
    os_prepare_main(&count, &arguments);
    *g = (game){.count = count, .arguments = arguments};
    CHECK(sscanf(game_option(g, "--size", "640x360"), "%" SCNu32 "x%" SCNu32, &g->width, &g->height) == 2);
    g->fps = (uint32_t)atoi(game_option(g, "--fps", "60"));
    g->frames = (uint32_t)atoi(game_option(g, "--frames", "120"));
    if (game_option(g, "--journal", NULL)) {
        g->journal = os_file_open(game_option(g, "--journal", NULL), OS_OPEN_REPLACE);
        CHECK(g->journal);
    }
    if (game_option(g, "--dir", NULL)) {
        link_library(g, game_option(g, "--dir", NULL));
    }
}

static void keep_pace(game *g)
{
    int64_t interval_ns = g->fps ? NS_PER_SECOND / g->fps : 0;
    int64_t now_ns = os_now_ns();
    g->deadline_ns += interval_ns;
    if (g->deadline_ns < now_ns - interval_ns) {
        g->deadline_ns = now_ns;
    } else if (g->deadline_ns > now_ns) {
        os_sleep_ms((uint32_t)((g->deadline_ns - now_ns) / NS_PER_MS));
    }
}

bool game_next_frame(game *g)
{
    if (g->frame == g->frames) {
        game_act(g, game_option(g, "--end", "segv"));
        return false;
    }
    g->frame++;
    for (int i = 1; i + 1 < g->count; i++) {
        char *colon;
        if (strcmp(g->arguments[i], "--at") == 0 && strtoul(g->arguments[i + 1], &colon, 10) == g->frame) {
            game_act(g, colon + 1);
        }
    }
    keep_pace(g);
    g->mask_count = game_option(g, "--secret", NULL) ? 1 : 0;
    g->mask =
        (crashcam_rect){(float)(g->frame * 37 % 331) / 400, .7f + (float)(g->frame * 11 % 53) / 400, .113f, .127f};
    return true;
}

static size_t add_block(const game *g, game_block *block, crashcam_rect area, uint32_t rgb)
{
    uint32_t left = (uint32_t)(area.x * (float)g->width);
    uint32_t top = (uint32_t)(area.y * (float)g->height);
    uint32_t right = (uint32_t)((area.x + area.width) * (float)g->width);
    uint32_t bottom = (uint32_t)((area.y + area.height) * (float)g->height);
    *block = (game_block){left, top, right - left, bottom - top, {rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff}};
    return block->width > 0 && block->height > 0;
}

size_t game_picture(const game *g, game_block blocks[GAME_MAX_BLOCKS])
{
    enum { CELLS = 20 };
    static const uint32_t patches[] = {0xff0000, 0x00ff00, 0x0000ff, 0xffffff,
                                       0x000000, 0x808080, 0xe08030, 0x3090c0};
    size_t count = add_block(g, blocks, (crashcam_rect){0, 0, 1, 1}, 0x404040);

    /* Along the top: 16 bits of the frame's number, then 4 that check them. */
    uint32_t number = g->frame & 0xffff;
    uint32_t code = number | (((number ^ number >> 4 ^ number >> 8 ^ number >> 12 ^ 5) & 15) << 16);
    for (int bit = 0; bit < CELLS; bit++) {
        if (code >> bit & 1) {
            count += add_block(g, blocks + count, (crashcam_rect){(float)bit / CELLS, 0, .999f / CELLS, .125f},
                               0xffffff);
        }
    }
    for (size_t i = 0; i < COUNT_OF(patches); i++) {
        count += add_block(g, blocks + count, (crashcam_rect){((float)i + .1f) / 8, .2f, .1f, .2f}, patches[i]);
    }
    count += add_block(g, blocks + count, (crashcam_rect){(float)(g->frame % 90) / 100, .55f, .1f, .1f}, 0xf0e040);
    if (g->mask_count) {
        count += add_block(g, blocks + count, g->mask, 0xff00ff);
    }
    return count;
}

void game_presented(game *g)
{
    if (g->journal) {
        char line[48];
        text_format(line, sizeof line, "%" PRIu32 " %" PRId64 "\n", g->frame, os_now_ns());
        CHECK(os_file_write(g->journal, g->journal_size, line, strlen(line)));
        g->journal_size += strlen(line);
    }
}

int game_end(game *g)
{
    crashcam_stop(g->cam);
    os_file_close(g->journal);
    return 0;
}
