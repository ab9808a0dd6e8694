/* Reads a subcommand's flags from a table, which also makes its --help. */
#ifndef CRASHCAM_CLI_FLAGS_H
#define CRASHCAM_CLI_FLAGS_H

#include "os/text.h"

#include <stdint.h>

#define CLI_DEFAULT_DIRECTORY "crashcam-out"
enum { CLI_FAILED = 1, CLI_USAGE_ERROR = 2 };

typedef struct flag flag;
struct flag {
    const char *name;  /* "--window" */
    const char *value; /* its name in the help, such as "TIME"; null if the flag takes none */
    const char *help;
    /* On failure `why` continues the sentence "--window 15m ...". */
    bool (*read)(const flag *self, const char *text, problem *why);
    void *target;
    uint64_t least, most; /* for numbers */
};

enum { FLAG_MAX_PATHS = 4096 };

typedef struct path_list {
    const char *paths[FLAG_MAX_PATHS];
    size_t count;
} path_list;

/* Readers, and what `target` points to. */
bool flag_switch(const flag *self, const char *text, problem *why);    /* bool */
bool flag_text(const flag *self, const char *text, problem *why);      /* const char *, not empty */
bool flag_path(const flag *self, const char *text, problem *why);      /* the same, through flags_expand_home */
bool flag_directory(const flag *self, const char *text, problem *why); /* the same; it must exist */
bool flag_paths(const flag *self, const char *text, problem *why);     /* path_list, of up to `most` */
bool flag_count(const flag *self, const char *text, problem *why);     /* uint32_t */
bool flag_duration(const flag *self, const char *text, problem *why);  /* uint32_t ms; a bare number is seconds */
bool flag_bitrate(const flag *self, const char *text, problem *why);   /* uint32_t kbit/s */
bool flag_bytes(const flag *self, const char *text, problem *why);     /* uint64_t */
bool flag_size(const flag *self, const char *text, problem *why);      /* uint32_t[2] */
bool flag_send(const flag *self, const char *text, problem *why);      /* uint32_t: a CRASHCAM_SEND_* */
bool flag_share(const flag *self, const char *text, problem *why);     /* float, as the option `sample_rate` */

typedef struct flag_table {
    const char *command; /* "list" */
    const char *usage;   /* what follows the command's name: "[--dir DIR] [--json]" */
    const char *about;
    const flag *flags;
    size_t flag_count;
    bool takes_operands;
    bool operands_end_flags; /* all after the first operand belongs to another program */
} flag_table;

typedef enum flags_result { FLAGS_READ, FLAGS_HELPED, FLAGS_WRONG } flags_result;

/* Prints the help or the error itself. Moves the operands to the front of `arguments`, ends them with null,
 * and leaves their number in `*count`. */
flags_result flags_read(const flag_table *table, int *count, char **arguments);

/* A path with the home folder in place of a leading "~", which no shell expands in --dir=~/x, and some nowhere.
 * It lasts until the next flags_read. On failure it is null, and `why` is as a reader's. */
const char *flags_expand_home(const char *path, problem *why);

/* Each prints one line with spaces for control characters, so that no text can command the terminal. The first is
 * on stderr, after "crashcam: ", and the second on stdout. */
void cli_say(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_print(const char *format, ...) PRINTF_LIKE(1, 2);
/* To stdout, with escapes for the control characters that JSON allows in a string. Adds no newline. */
void cli_print_json(const char *json);

#endif
