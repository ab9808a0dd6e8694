/* The Windows system layer. It starts copies of itself as the other processes. */
#include "os/child.h"
#include "os/readers.h"
#include "os/windows/win32.h"
#include "support/check.h"

#include <aclapi.h>
#include <shellapi.h>
#include <wchar.h>

static char self[OS_PATH_SIZE];
static char scratch[OS_PATH_SIZE];

static const char *in_scratch(char path[OS_PATH_SIZE], const char *name)
{
    CHECK(path_join(path, OS_PATH_SIZE, scratch, name));
    return path;
}

static bool holds(const char *path, const char *text)
{
    char *found = path_read_all(path, 100, NULL);
    bool same = found && strcmp(found, text) == 0;
    free(found);
    return same;
}

static bool keep_name(void *name, const char *found)
{
    return text_copy(name, 64, found);
}

static void long_paths_in_any_script_work(void)
{
    char folder[OS_PATH_SIZE];
    char file[OS_PATH_SIZE];
    char absolute[OS_PATH_SIZE];
    char name[64] = "";
    text_copy(folder, sizeof folder, scratch);
    for (int depth = 0; depth < 12; depth++) {
        size_t length = strlen(folder);
        text_copy(folder + length, sizeof folder - length, "/игры с пробелом 游戏 🎮 and some more");
    }
    CHECK(path_make_directories(folder) && path_join(file, sizeof file, folder, "клип.mp4"));
    CHECK(path_write_all(file, "video", 5, true) && holds(file, "video") && os_sync_directory(folder));
    CHECK(os_list_directory(folder, keep_name, name) && strcmp(name, "клип.mp4") == 0);
    CHECK(os_absolute_path(file, absolute, sizeof absolute) && strcmp(absolute, file) == 0);
}

static void roots_and_network_paths_keep_their_meaning(void)
{
    char path[OS_PATH_SIZE];
    char network[400] = "//server/share/";
    memset(network + strlen(network), 'a', 300);
    win_path native;
    CHECK(win_path_from(network, &native) && wcsncmp(native.text, L"\\\\?\\UNC\\server\\share\\a", 22) == 0);
    CHECK(win_path_to(native.text, path, sizeof path) && strcmp(path, network) == 0);
    CHECK(os_absolute_path("C:", path, sizeof path) && strcmp(path, "C:/") == 0 && path_make_directories("C:/"));
    CHECK(os_absolute_path("C:\\a\\.\\b\\", path, sizeof path) && strcmp(path, "C:/a/b") == 0);
}

static void only_regular_files_open(void)
{
    CHECK(!os_file_open("NUL", OS_OPEN_READ) && !os_file_open(scratch, OS_OPEN_READ));
    CHECK(!os_file_open("C:/no/such", OS_OPEN_READ) && os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND);
}

static void a_lock_keeps_out_lockers_and_no_reader(void)
{
    char path[OS_PATH_SIZE];
    os_file *first = os_file_open(in_scratch(path, "lock"), OS_OPEN_CREATE_PRIVATE);
    os_file *second = os_file_open(path, OS_OPEN_LOCK_FILE);
    CHECK(first && second && os_file_write(first, 0, "ring", 4) && os_file_try_lock(first));
    CHECK(!os_file_try_lock(second) && os_error_kind_of(os_last_error()) == OS_ERROR_BUSY && holds(path, "ring"));
    os_file_close(first);
    CHECK(os_file_try_lock(second));
    os_file_close(second);
}

static void a_removed_file_loses_its_name_while_it_is_still_open(void)
{
    char path[OS_PATH_SIZE];
    os_file_facts facts;
    os_file *file = os_file_open(in_scratch(path, "removed"), OS_OPEN_REPLACE);
    CHECK(file && os_remove_file(path) && !os_path_facts(path, &facts) && os_file_write(file, 0, "ring", 4));
    os_file_close(file);
}

static void close_soon(void *file)
{
    os_sleep_ms(100);
    os_file_close(file);
}

static void a_rename_outlasts_a_reader_or_gives_up_whole(void)
{
    char from[OS_PATH_SIZE];
    char to[OS_PATH_SIZE];
    CHECK(path_write_all(in_scratch(from, "new"), "new", 3, false) &&
          path_write_all(in_scratch(to, "old"), "old", 3, false));
    os_file *reader = os_file_open(to, OS_OPEN_READ);
    CHECK(reader && !os_rename(from, to) && holds(to, "old") && holds(from, "new"));
    os_thread *closer = os_thread_start("closer", close_soon, reader);
    CHECK(os_rename(from, to) && holds(to, "new"));
    os_thread_join(closer);
    CHECK(!os_rename(to, scratch) && os_error_kind_of(os_last_error()) == OS_ERROR_EXISTS);
}

static void any_argument_survives_a_command_line(void)
{
    static const char *const pieces[] = {"\\", "\"", " ", "\t", "a", "я", "%", "&"};
    uint64_t chance = 1;
    for (int round = 0; round < 500; round++) {
        char words[3][32] = {"", "", ""};
        for (uint32_t left = chance_between(&chance, 0, 14); left > 0; left--) {
            char *word = words[chance_between(&chance, 0, 2)];
            text_copy(word + strlen(word), 3, pieces[chance_between(&chance, 0, COUNT_OF(pieces) - 1)]);
        }
        wchar_t *line = win_command_line(L"C:\\a b\\c.exe", (const char *[]){words[0], words[1], words[2], NULL});
        int count = 0;
        wchar_t **split = CommandLineToArgvW(line, &count);
        CHECK(count == 4 && wcscmp(split[0], L"C:\\a b\\c.exe") == 0);
        for (int i = 0; i < 3; i++) {
            char found[32];
            CHECK(win_narrow(split[i + 1], found, sizeof found) && strcmp(found, words[i]) == 0);
        }
        LocalFree(split);
        free(line);
    }
}

static void a_batch_file_gets_no_command_among_its_arguments(void)
{
    wchar_t *line = win_command_line(L"play.BAT", (const char *[]){"a&b", NULL});
    CHECK(line && wcscmp(line, L"play.BAT \"a&b\"") == 0);
    free(line);
    CHECK(!win_command_line(L"play.cmd", (const char *[]){"%PATH%", NULL}));
    CHECK(!win_command_line(L"play.bat", (const char *[]){"\"&b", NULL}));
}

static void every_kind_of_end_is_told_apart(void)
{
    static const struct {
        const char *code;
        os_end_kind kind;
        const char *name;
    } ends[] = {{"ffffffff", OS_END_EXITED, "0xFFFFFFFF"},
                {"c0000005", OS_END_FAULT, "EXCEPTION_ACCESS_VIOLATION"},
                {"c0001234", OS_END_FAULT, "0xC0001234"},
                {"c000013a", OS_END_INTERRUPTED, "STATUS_CONTROL_C_EXIT"}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        os_end end;
        char name[64];
        CHECK(os_run((const char *[]){self, "end", ends[i].code, NULL}, 60000, &end) && end.kind == ends[i].kind);
        os_fault_name(end.code, name, sizeof name);
        CHECK(strcmp(name, ends[i].name) == 0 && (uint32_t)os_end_status(end) == strtoul(ends[i].code, NULL, 16));
    }
}

static os_end await_end(os_watch *watch)
{
    os_end end;
    os_watch_wait(&watch, 1, 60000);
    CHECK(os_watch_ended(watch, &end));
    os_watch_close(watch);
    return end;
}

/* Exits with the first word of the memory, if it has none of the hooks' variables. */
static int read_memory(const char *name)
{
    char value[8];
    os_sleep_ms(100);
    os_shared *shared = os_shared_open(name);
    return shared && !os_get_environment("CRASHCAM_CHANNEL", value, sizeof value)
               ? *(int *)os_shared_memory(shared)
               : 1;
}

static void memory_outlives_its_maker(void)
{
    os_shared *shared = os_shared_create(1 << 20);
    os_process child;
    CHECK(shared && os_shared_size(shared) == 1 << 20 && SetEnvironmentVariableW(L"CRASHCAM_CHANNEL", L"x"));
    *(int *)os_shared_memory(shared) = 77;
    CHECK(os_spawn_detached((const char *[]){self, "read", NULL}, shared, &child));
    os_watch *watch = os_watch_open(child);
    os_shared_close(shared);
    CHECK(await_end(watch).code == 77 && !os_process_alive(child));
    CHECK(os_process_alive(os_this_process()) && !os_process_alive((os_process){.pid = os_pid(), .birth = 1}));
}

/* The first life faults while it holds a lock. The second takes the lock and rings. */
static int be_reborn(const char *name)
{
    os_shared *shared = os_shared_open(name);
    _Atomic uint32_t *words = os_shared_memory(shared);
    os_file *lock = os_file_open((const char *)(words + 2), OS_OPEN_LOCK_FILE);
    CHECK(lock && os_file_try_lock(lock));
    if (atomic_fetch_add(&words[1], 1) == 0) {
        CHECK(os_prepare_rebirth(shared));
        os_on_fault(os_rebirth);
        RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
    }
    os_file_close(lock);
    os_shared_wake(shared, &words[0]);
    return 0;
}

static void a_fault_leads_to_a_new_process_that_can_take_the_locks(void)
{
    os_shared *shared = os_shared_create(1 << 16);
    _Atomic uint32_t *words = os_shared_memory(shared);
    in_scratch((char *)(words + 2), "reborn");
    CHECK(os_spawn_detached((const char *[]){self, "record", NULL}, shared, NULL));
    os_shared_wait(shared, &words[0], 0, 60000);
    CHECK(words[0] == 1 && words[1] == 2);
    os_shared_close(shared);
}

static void a_suspended_process_is_held(void)
{
    win_path program;
    PROCESS_INFORMATION child;
    CHECK(win_path_from(self, &program));
    CHECK(CreateProcessW(program.text, NULL, NULL, NULL, FALSE, CREATE_SUSPENDED, NULL, NULL,
                         &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
    CHECK(os_process_suspended(win_process_of(child.hProcess)) && !os_process_suspended(os_this_process()));
    CHECK(TerminateProcess(child.hProcess, 0));
    win_close(child.hThread);
    win_close(child.hProcess);
}

static bool everyone_may_read(const char *path)
{
    win_path native;
    PSECURITY_DESCRIPTOR descriptor;
    ACL *list;
    CHECK(win_path_from(path, &native) &&
          GetNamedSecurityInfoW(native.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &list, NULL,
                                &descriptor) == ERROR_SUCCESS);
    bool may = false;
    ACCESS_ALLOWED_ACE *entry;
    for (DWORD i = 0; GetAce(list, i, (void **)&entry); i++) {
        may = may || (entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && entry->Mask & FILE_READ_DATA &&
                      IsWellKnownSid(&entry->SidStart, WinWorldSid));
    }
    LocalFree(descriptor);
    return may;
}

static void a_copy_has_the_readers_of_its_original(void)
{
    char open[OS_PATH_SIZE];
    char secret[OS_PATH_SIZE];
    char copy[OS_PATH_SIZE];
    os_file_close(os_file_open(in_scratch(open, "open"), OS_OPEN_REPLACE));
    os_file_close(os_file_open(in_scratch(secret, "secret"), OS_OPEN_CREATE_PRIVATE));
    os_file_close(os_file_open(in_scratch(copy, "copy"), OS_OPEN_CREATE_PRIVATE));
    CHECK(os_copy_readers(secret, copy) && !everyone_may_read(copy));
    CHECK(os_copy_readers(open, copy) && everyone_may_read(copy) == everyone_may_read(open));
    CHECK(os_remove_file(copy));
}

static void the_recorder_keeps_its_priority(void)
{
    CHECK(SetPriorityClass(GetCurrentProcess(), NORMAL_PRIORITY_CLASS));
    os_become_background();
    CHECK(GetPriorityClass(GetCurrentProcess()) == NORMAL_PRIORITY_CLASS);
}

int main(int count, char **arguments)
{
    os_prepare_main(&count, &arguments);
    if (count == 3) {
        return strcmp(arguments[1], "end") == 0    ? (int)strtoul(arguments[2], NULL, 16)
               : strcmp(arguments[1], "read") == 0 ? read_memory(arguments[2])
                                                   : be_reborn(arguments[2]);
    }
    CHECK(os_program_path(self, sizeof self));
    scratch_directory(scratch);
    RUN(long_paths_in_any_script_work);
    RUN(roots_and_network_paths_keep_their_meaning);
    RUN(only_regular_files_open);
    RUN(a_lock_keeps_out_lockers_and_no_reader);
    RUN(a_removed_file_loses_its_name_while_it_is_still_open);
    RUN(a_rename_outlasts_a_reader_or_gives_up_whole);
    RUN(any_argument_survives_a_command_line);
    RUN(a_batch_file_gets_no_command_among_its_arguments);
    RUN(every_kind_of_end_is_told_apart);
    RUN(memory_outlives_its_maker);
    RUN(a_fault_leads_to_a_new_process_that_can_take_the_locks);
    RUN(a_suspended_process_is_held);
    RUN(a_copy_has_the_readers_of_its_original);
    RUN(the_recorder_keeps_its_priority);
    CHECK(path_remove_tree(scratch));
    return 0;
}
