/* The rule for typing, and the thinning of motion, with time as an argument. */
#include "input/filter.h"
#include "input/keys.h"
#include "support/check.h"

#define START_NS (1000 * NS_PER_SECOND)

static input_filter filter;
static input_event given[8192];
static size_t given_count;
static int64_t now_ns;

static void keep(void *unused, const input_event *event)
{
    (void)unused;
    CHECK(given_count < COUNT_OF(given));
    given[given_count++] = *event;
}

static void begin(void)
{
    given_count = 0;
    now_ns = START_NS;
    filter_open(&filter, (input_output){keep, NULL}, START_NS);
}

static void wait_ms(int64_t ms)
{
    now_ns += ms * NS_PER_MS;
    filter_advance(&filter, now_ns);
}

static void take(input_event event)
{
    event.time_ns = now_ns;
    filter_take(&filter, &event);
}

static void key(uint32_t code, uint32_t state)
{
    take((input_event){.kind = CRASHCAM_INPUT_KEY, .code = code, .state = state});
}

static void tap(uint32_t code)
{
    key(code, CRASHCAM_PRESSED);
    wait_ms(5);
    key(code, CRASHCAM_RELEASED);
    wait_ms(5);
}

/* As the game's side gives it, with the default list. '<' is Backspace. */
static void type(const char *text)
{
    for (; *text; text++) {
        uint32_t code = *text == '<' ? CRASHCAM_KEY_BACKSPACE : key_fold((uint32_t)*text);
        bool is_capital = *text >= 'A' && *text <= 'Z';
        if (is_capital) {
            key(CRASHCAM_KEY_SHIFT, CRASHCAM_PRESSED);
        }
        if (key_class_of(code) != KEY_CHARACTER || key_list_has(&(key_list){0}, code)) {
            tap(code);
        } else {
            take((input_event){.kind = CRASHCAM_INPUT_TYPING});
            wait_ms(10);
        }
        if (is_capital) {
            key(CRASHCAM_KEY_SHIFT, CRASHCAM_RELEASED);
        }
    }
}

/* All that has been given out, in its order: +W for a press, -W for a release, ? for undecided keys. */
static void expect(const char *wanted)
{
    char text[1024] = "";
    for (const input_event *e = given; e < given + given_count; e++) {
        char name[KEY_NAME_SIZE] = "typing";
        CHECK(e->kind != CRASHCAM_INPUT_KEY || key_name(e->code, name));
        bool undecided = e->kind == INPUT_UNDECIDED;
        size_t length = strlen(text);
        text_format(text + length, sizeof text - length, "%s%s%s", length ? " " : "",
                    undecided                      ? "?"
                    : e->state == CRASHCAM_PRESSED ? "+"
                                                   : "-",
                    undecided    ? ""
                    : e->name[0] ? e->name
                                 : name);
    }
    CHECK_THAT(strcmp(text, wanted) == 0, "got \"%s\", not \"%s\"", text, wanted);
}

static void listed_key_is_given_out_only_after_two_quiet_seconds(void)
{
    begin();
    tap('W');
    tap(CRASHCAM_KEY_LEFT);
    wait_ms(1980);
    expect("+Left -Left");
    wait_ms(1);
    expect("+Left -Left +W -W");
    CHECK(given[2].time_ns == START_NS && given[3].time_ns == START_NS + 5 * NS_PER_MS);
}

static void unlisted_key_hides_two_seconds_on_either_side(void)
{
    for (int64_t gap_ms = 2000; gap_ms <= 2001; gap_ms++) {
        begin();
        tap('W');
        wait_ms(gap_ms - 10);
        type("x");
        wait_ms(gap_ms - 10);
        tap('S');
        wait_ms(5000);
        expect(gap_ms == 2000 ? "+typing -typing" : "+W -W +typing -typing +S -S");
    }
}

static void nothing_tells_one_text_from_another(void)
{
    static const char *const texts[] = {"x", "Sad Was a password<<<", "wasd  wasdx", "XSWORD Dd<a s"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        begin();
        wait_ms(120);
        type(texts[i]);
        wait_ms(5000);
        expect("+typing -typing");
        CHECK(given[0].time_ns == START_NS && given[1].time_ns == START_NS + NS_PER_SECOND / 2);
        CHECK(given[0].code == 0 && given[1].code == 0);
    }
}

static void plain_keys_are_named_among_typing(void)
{
    begin();
    type("name");
    tap(CRASHCAM_KEY_TAB);
    type("secret");
    tap(CRASHCAM_KEY_ENTER);
    wait_ms(5000);
    expect("+typing +Tab -Tab +Enter -Enter -typing");
}

static void release_is_named_only_if_its_press_was(void)
{
    begin();
    key('W', CRASHCAM_PRESSED);
    wait_ms(3000);
    type("x");
    key('A', CRASHCAM_PRESSED);
    key('W', CRASHCAM_RELEASED);
    wait_ms(3000);
    key('A', CRASHCAM_REPEATED);
    key('A', CRASHCAM_RELEASED);
    wait_ms(3000);
    expect("+W +typing -W -typing");
}

static void erasing_later_does_not_count_the_letters(void)
{
    begin();
    type("secret");
    wait_ms(5000);
    type("<<<<<<");
    wait_ms(5000);
    expect("+typing -typing +Backspace -Backspace");
}

static void repeats_and_echoes_are_one_press(void)
{
    begin();
    key(CRASHCAM_KEY_UP, CRASHCAM_PRESSED);
    key(CRASHCAM_KEY_UP, CRASHCAM_PRESSED);
    for (int i = 0; i < 10; i++) {
        wait_ms(100);
        key(CRASHCAM_KEY_UP, CRASHCAM_RELEASED);
        key(CRASHCAM_KEY_UP, CRASHCAM_REPEATED);
    }
    wait_ms(100);
    expect("+Up");
    take((input_event){.kind = CRASHCAM_INPUT_FOCUS_LOST});
    wait_ms(100);
    expect("+Up -Up");
}

static void action_is_as_private_as_its_cause(void)
{
    begin();
    take((input_event){.kind = CRASHCAM_INPUT_ACTION, .code = KEY_CHARACTER, .state = 1, .name = "left"});
    take((input_event){.kind = CRASHCAM_INPUT_ACTION, .code = KEY_PLAIN, .state = 1, .name = "fire"});
    type("x");
    wait_ms(5000);
    take((input_event){.kind = CRASHCAM_INPUT_ACTION, .code = KEY_CHARACTER, .state = 1, .name = "right"});
    wait_ms(5000);
    expect("+fire +typing -typing +right");
}

static void death_does_not_name_the_start_of_a_word(void)
{
    begin();
    type("Sad");
    filter_cut(&filter, now_ns, true);
    wait_ms(5000);
    expect("?");

    begin();
    tap('W');
    wait_ms(1500);
    tap(CRASHCAM_KEY_ENTER);
    type("sad");
    wait_ms(1000);
    filter_cut(&filter, now_ns, true);
    expect("+Enter +W -W -Enter ?");
}

static void death_in_play_keeps_the_last_keys(void)
{
    begin();
    tap('W');
    wait_ms(1500);
    tap('A');
    tap(' ');
    wait_ms(1000);
    filter_cut(&filter, now_ns, true);
    expect("+W -W +A -A +Space -Space");

    begin();
    tap(' ');
    filter_cut(&filter, now_ns, true);
    expect("+Space -Space");
}

static void save_leaves_recent_keys_to_be_decided(void)
{
    for (int typed = 0; typed < 2; typed++) {
        begin();
        tap('W');
        wait_ms(1500);
        tap('A');
        wait_ms(1000);
        filter_cut(&filter, now_ns, false);
        expect("+W -W ?");
        type(typed ? "x" : "");
        wait_ms(5000);
        expect(typed ? "+W -W ? +typing -typing" : "+W -W ? +A -A");
    }
}

static void typing_that_is_not_recorded_still_hides(void)
{
    begin();
    take((input_event){.kind = INPUT_UNSEEN_TYPING});
    wait_ms(5000);
    expect("");
    take((input_event){.kind = INPUT_UNSEEN_TYPING});
    filter_discard(&filter, now_ns + 1);
    wait_ms(1000);
    type("sad");
    wait_ms(5000);
    expect("+typing -typing");
}

static void discard_forgets_keys_that_wait(void)
{
    begin();
    tap('W');
    filter_discard(&filter, now_ns);
    wait_ms(5000);
    expect("");
}

static void motion_is_thinned_and_ends_where_it_rested(void)
{
    begin();
    for (int ms = 1; ms <= 1000; ms++) {
        take((input_event){.kind = CRASHCAM_INPUT_POINTER, .x = (float)ms / 1000});
        take((input_event){.kind = CRASHCAM_INPUT_WHEEL, .y = 0.125f});
        take((input_event){.kind = CRASHCAM_INPUT_PAD_AXIS, .x = ms % 2 ? 0.01f : -0.01f});
        wait_ms(1);
    }
    wait_ms(1000);
    size_t counts[CRASHCAM_INPUT_FOCUS_LOST] = {0};
    float last_x = 0;
    float turned = 0;
    for (const input_event *e = given; e < given + given_count; e++) {
        counts[e->kind]++;
        last_x = e->kind == CRASHCAM_INPUT_POINTER ? e->x : last_x;
        turned += e->y;
    }
    CHECK(counts[CRASHCAM_INPUT_POINTER] >= 29 && counts[CRASHCAM_INPUT_POINTER] <= 31 && last_x == 1);
    CHECK(counts[CRASHCAM_INPUT_WHEEL] <= 11 && turned == 125);
    CHECK(counts[CRASHCAM_INPUT_PAD_AXIS] == 0);
}

/* Beside the rule as the manual states it, over random play with saves in it. */
static void play_follows_the_rule(void)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t chance = seed;
        struct {
            int64_t time_ns;
            bool listed;
        } keys[100];
        begin();
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            wait_ms(chance_between(&chance, 1, 1500));
            keys[i].time_ns = now_ns;
            keys[i].listed = chance_between(&chance, 0, 7) > 0;
            type(keys[i].listed ? "w" : "x");
            if (chance_between(&chance, 0, 9) == 0) {
                filter_cut(&filter, now_ns, false);
            }
        }
        wait_ms(5000);
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            bool allowed = true;
            size_t named = 0;
            for (size_t k = 0; k < COUNT_OF(keys); k++) {
                allowed =
                    allowed && (keys[k].listed || llabs(keys[k].time_ns - keys[i].time_ns) > FILTER_GUARD_NS);
            }
            for (const input_event *e = given; e < given + given_count; e++) {
                named += e->kind == CRASHCAM_INPUT_KEY && e->time_ns == keys[i].time_ns;
            }
            CHECK_THAT(named == (size_t)allowed, "seed %u, key %u", (unsigned)seed, (unsigned)i);
        }
    }
}

int main(void)
{
    RUN(listed_key_is_given_out_only_after_two_quiet_seconds);
    RUN(unlisted_key_hides_two_seconds_on_either_side);
    RUN(nothing_tells_one_text_from_another);
    RUN(plain_keys_are_named_among_typing);
    RUN(release_is_named_only_if_its_press_was);
    RUN(erasing_later_does_not_count_the_letters);
    RUN(repeats_and_echoes_are_one_press);
    RUN(action_is_as_private_as_its_cause);
    RUN(death_does_not_name_the_start_of_a_word);
    RUN(death_in_play_keeps_the_last_keys);
    RUN(save_leaves_recent_keys_to_be_decided);
    RUN(typing_that_is_not_recorded_still_hides);
    RUN(discard_forgets_keys_that_wait);
    RUN(motion_is_thinned_and_ends_where_it_rested);
    RUN(play_follows_the_rule);
    return 0;
}
