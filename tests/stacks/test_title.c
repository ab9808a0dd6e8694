/* Titles and fingerprints, from JSON that is written here with single quotes, and from a script's exception. */
#include "report/stacks_json.h"
#include "stacks/dump.h"
#include "stacks/own_code.h"
#include "stacks/title.h"
#include "support/check.h"

#define IN(module, function) "{'module':'" module "','offset':'0x10','function':'" function "'}"
#define AT(module, offset) "{'module':'" module "','offset':'" offset "','function':null}"
#define CRASH(frames) "{'reason':'crash','signal':'SIGSEGV','threads':[{'crashed':true,'frames':[" frames "]}]}"
#define HANG(frames) \
    "{'reason':'hang','threads':[{'frames':[" IN("game", "idle") "]},{'presents':true,'frames':[" frames "]}]}"

typedef struct names {
    char title[TITLE_SIZE], fingerprint[FINGERPRINT_SIZE];
} names;

static names names_of(const char *quoted)
{
    char json[2048];
    CHECK(text_copy(json, sizeof json, quoted));
    for (char *c = json; (c = strchr(c, '\'')) != NULL;) {
        *c = '"';
    }
    cJSON *report = cJSON_Parse(json);
    CHECK_THAT(report, "%s", json);
    names found;
    title_of(report, found.title);
    fingerprint_of(report, found.fingerprint);
    cJSON_Delete(report);
    return found;
}

static void title_is_the_cause_and_the_games_innermost_function(void)
{
    /* clang-format off */
    static const char *const cases[][2] = {
        {"{'reason':'crash','signal':'SIGBUS','exit_code':2}", "SIGBUS"},
        {"{'reason':'crash','signal':null,'exit_code':null}", "Crash, cause unknown"},
        {"{'reason':'exit','exit_code':3}", "Exit with status 3"},
        {"{'reason':'exit','exit_code':3221225477}", "Exit with status 0xC0000005"},
        {"{'reason':'hang','signal':'SIGKILL'}", "Hang"},
        {"{'reason':'manual','title':'door\\u001b stuck'}", "door  stuck"},
        {"{'reason':'later'}", "later"},
        {"[]", "Report"},
        {CRASH(AT("libc.so.6", "0x1") "," IN("game", "std::vector<int>::at(int)") "," IN("game", "Bag::take(int)")),
         "SIGSEGV in Bag::take"},
        {CRASH(AT("KERNELBASE.dll", "0x1") "," AT("game.exe", "0x13c4")), "SIGSEGV in game.exe+0x13c4"},
        {CRASH(IN("libasan.so.8", "x") "," IN("game", "__asan_report_load4") "," IN("game", "read")), "SIGSEGV in read"},
        {CRASH("{'address':'0x0','module':null}," IN("game", "update")), "SIGSEGV in update"},
        {CRASH(AT("libnvidia-glcore.so.1", "0x5")), "SIGSEGV in libnvidia-glcore.so.1+0x5"},
        {HANG(AT("libc.so.6", "0x1") "," AT("libcrashcam_gl.so", "0x1") "," IN("game", "draw")), "Hang in draw"}};
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        names found = names_of(cases[i][0]);
        CHECK_THAT(strcmp(found.title, cases[i][1]) == 0, "%s gave %s", cases[i][0], found.title);
    }
}

static void fingerprint_is_equal_for_one_bug_only(void)
{
    /* clang-format off */
    static const struct {
        bool equal;
        const char *one, *other;
    } cases[] = {
        {true, CRASH(AT("libc.so.6", "0x1") "," IN("game", "a(int)")), CRASH(AT("libc-2.31.so", "0x2") "," IN("game2", "a"))},
        {true, CRASH(IN("game", "a") "," IN("game", "a") "," IN("game", "b")), CRASH(IN("game", "a") "," IN("game", "b"))},
        {true, HANG(AT("game", "0x1") "," AT("game", "0x9")), HANG(AT("game", "0x2") "," AT("game", "0x9"))},
        {true, "{'reason':'log','title':'lost 12 at 0x7f3a, -0.5 s'}", "{'reason':'log','title':'lost 7 at 0xbeef, 31 s'}"},
        {false, "{'reason':'log','title':'lost 12'}", "{'reason':'log','title':'found 12'}"},
        {false, "{'reason':'crash','signal':'SIGSEGV'}", "{'reason':'crash','signal':'SIGABRT'}"},
        {false, CRASH(AT("game", "0x1")), CRASH(AT("game", "0x2"))},
        {false, CRASH(IN("game", "fatal") "," IN("game", "a")), CRASH(IN("game", "fatal") "," IN("game", "b"))},
        {false, HANG(IN("game", "a")), HANG(IN("game", "b"))},
        {false, HANG(IN("game", "a")), CRASH(IN("game", "a"))}};
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        names one = names_of(cases[i].one), other = names_of(cases[i].other);
        CHECK_THAT((strcmp(one.fingerprint, other.fingerprint) == 0) == cases[i].equal, "%s", cases[i].one);
    }
}

static void short_name_has_no_types(void)
{
    static const char *const cases[][2] = {
        {"int ns::List<std::pair<int, int> >::at<char>(int) const", "ns::List::at"},
        {"ns::(anonymous namespace)::load[abi:cxx11](void (*)(int))", "ns::load"},
        {"main::{lambda(int)#1}::operator()(int) const", "main::operator()"},
        {"main::'lambda0'(int)::operator()(int) const", "main::operator()"},
        {"Level::load(char const*) const::Local::run()", "Level::load::Local::run"},
        {"Log& operator<< <int>(Log&, int)", "operator<<"},
        {"operator new(unsigned long)", "operator new"},
        {"Vector::operator[](int)", "Vector::operator[]"},
        {"<lambda>", "<lambda>"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[128];
        function_short_name(cases[i][0], name, sizeof name);
        CHECK_THAT(strcmp(name, cases[i][1]) == 0, "%s gave %s", cases[i][0], name);
    }
}

static void exception_is_titled_by_its_type_and_loses_its_folders(void)
{
    stack_script_frame frames[300] = {{"Player.Update", "C:\\Users\\ann\\Player.cs", 12}};
    stack_dump *dump = stack_dump_from_exception(&(stack_exception){.type = "NullReferenceException",
                                                                    .message = "no sword",
                                                                    .frames = frames,
                                                                    .frame_count = COUNT_OF(frames)});
    stacks s;
    stack_dump_resolve(dump, STACKS_TIME_LIMIT_MS, &s);
    stack_dump_free(dump);
    CHECK(s.thread_count == 1 && s.threads[0].frame_count == STACKS_MAX_FRAMES && s.threads[0].truncated);
    CHECK(strcmp(s.threads[0].frames[0].file, "Player.cs") == 0 && strcmp(s.exception_message, "no sword") == 0);

    bool failed;
    char title[TITLE_SIZE];
    json_node root = json_root(&failed);
    json_put_text(root, "reason", "crash");
    stacks_json_put(root, &s);
    title_derive(root.item, title);
    CHECK_THAT(strcmp(title, "NullReferenceException in Player.Update") == 0, "%s", title);
    char *json = json_finish(root, true);
    CHECK(json && strlen(json) <= stacks_json_likely_bytes(&s));
    free(json);
    stacks_clear(&s);
}

int main(void)
{
    RUN(title_is_the_cause_and_the_games_innermost_function);
    RUN(fingerprint_is_equal_for_one_bug_only);
    RUN(short_name_has_no_types);
    RUN(exception_is_titled_by_its_type_and_loses_its_folders);
    return 0;
}
