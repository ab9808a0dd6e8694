/* `crashcam symbolize`: fills in the names of the reports' frames from folders of debug files. */
#include "report/symbolize.h"

#include "cli/commands.h"
#include "cli/flags.h"
#include "stacks/own_code.h"
#include "store/folders.h"

enum { MOST_FOLDERS = 64 };

/* Names the file to look for, if the first thread has a frame of the game's own with no name. */
static void say_what_is_missing(const stacks *s)
{
    for (size_t i = 0; s->thread_count > 0 && i < s->threads[0].frame_count; i++) {
        const stack_frame *frame = &s->threads[0].frames[i];
        const stack_module *module = frame->module != STACKS_NO_MODULE ? &s->modules[frame->module] : NULL;
        if (!module || frame->function || !is_own_code(module->name, "")) {
            continue;
        }
        if (module->build_id[0]) {
            cli_say("no names for %s: no file with its build id, %s, has them", module->name, module->build_id);
        } else {
            cli_say("no names for %s: it has no build id to find them by; link it with --build-id", module->name);
        }
        return;
    }
}

static bool symbolize_folder(const char *folder, const stack_symbols *symbols)
{
    symbolize_outcome outcome;
    problem why;
    bool done = report_symbolize(folder, symbols, &outcome, &why);
    if (done) {
        cli_print("%s: %s%s", folder, outcome.gist.title, outcome.changed ? "" : " (unchanged)");
        for (size_t i = 0; outcome.changed && i < outcome.gist.frame_count; i++) {
            cli_print("    %s", outcome.gist.frames[i]);
        }
        for (size_t i = 0; i < outcome.named.note_count; i++) {
            cli_say("%s", outcome.named.notes[i]);
        }
        say_what_is_missing(&outcome.named);
    } else {
        cli_say("%s", why.text);
    }
    stacks_clear(&outcome.named);
    return done;
}

static bool symbolize_named(const char *directory, const char *word, const stack_symbols *symbols)
{
    char folder[OS_PATH_SIZE];
    problem why;
    const char *wanted = flags_expand_home(word, &why);
    if (!wanted || !report_locate(directory, wanted, folder, &why)) {
        cli_say("%s", why.text);
        return false;
    }
    return symbolize_folder(folder, symbols);
}

static bool symbolize_all(const char *directory, const stack_symbols *symbols)
{
    report_list list;
    problem why;
    if (!report_list_read_all(directory, &list, &why)) {
        cli_say("%s", why.text);
        return false;
    }
    if (list.count == 0) {
        cli_say("no reports in %s", directory);
    }
    bool all_done = true;
    for (size_t i = 0; i < list.count; i++) {
        char folder[OS_PATH_SIZE];
        report_list_path(&list, &list.entries[i], folder);
        all_done = symbolize_folder(folder, symbols) && all_done;
    }
    report_list_free(&list);
    return all_done;
}

int command_symbolize(int count, char **arguments)
{
    const char *directory = CLI_DEFAULT_DIRECTORY;
    path_list folders = {0};
    const flag flags[] = {
        {"--symbols", "DIR", "a folder of debug files or unstripped programs; may repeat", flag_paths, &folders, 0,
         MOST_FOLDERS},
        {"--dir", "DIR", "where the reports are (" CLI_DEFAULT_DIRECTORY ")", flag_directory, &directory, 0, 0},
    };
    const flag_table table = {
        .command = "symbolize",
        .usage = "--symbols DIR [--dir DIR] [REPORT...]",
        .about =
            "Fills in the functions, files and lines of every report, or of those named by a folder or an id.\n"
            "Debug files are found by their build ids, whatever they are called.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
        .takes_operands = true};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    if (folders.count == 0) {
        cli_say("symbolize needs --symbols DIR, the folder of the game's debug files");
        return CLI_USAGE_ERROR;
    }
    problem why;
    stack_symbols *symbols = stack_symbols_open(folders.paths, folders.count, &why);
    if (!symbols) {
        cli_say("%s", why.text);
        return CLI_FAILED;
    }
    bool all_done = count > 0 || symbolize_all(directory, symbols);
    for (int i = 0; i < count; i++) {
        all_done = symbolize_named(directory, arguments[i], symbols) && all_done;
    }
    stack_symbols_close(symbols);
    return all_done ? 0 : CLI_FAILED;
}
