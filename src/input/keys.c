/* The table of keys, the list of those that may be named, and the spelling of a hotkey. */
#include "input/keys.h"

#include "os/text.h"

#include <string.h>

typedef struct named_key {
    const char *name;
    uint32_t code;
    key_class class;
    uint32_t modifier;
} named_key;

static const named_key named_keys[] = {
    {"Space", ' ', KEY_COMPANION, 0},
    {"Backspace", CRASHCAM_KEY_BACKSPACE, KEY_COMPANION, 0},
    {"Delete", CRASHCAM_KEY_DELETE, KEY_COMPANION, 0},
    {"CapsLock", CRASHCAM_KEY_CAPS_LOCK, KEY_COMPANION, 0},
    {"Shift", CRASHCAM_KEY_SHIFT, KEY_COMPANION, CRASHCAM_WITH_SHIFT},
    {"Ctrl", CRASHCAM_KEY_CTRL, KEY_COMPANION, CRASHCAM_WITH_CTRL},
    {"Alt", CRASHCAM_KEY_ALT, KEY_COMPANION, CRASHCAM_WITH_ALT},
    {"Super", CRASHCAM_KEY_SUPER, KEY_PLAIN, CRASHCAM_WITH_SUPER},
    {"Other", CRASHCAM_KEY_OTHER, KEY_PLAIN, 0},
    {"Escape", CRASHCAM_KEY_ESCAPE, KEY_PLAIN, 0},
    {"Enter", CRASHCAM_KEY_ENTER, KEY_PLAIN, 0},
    {"Tab", CRASHCAM_KEY_TAB, KEY_PLAIN, 0},
    {"Insert", CRASHCAM_KEY_INSERT, KEY_PLAIN, 0},
    {"Home", CRASHCAM_KEY_HOME, KEY_PLAIN, 0},
    {"End", CRASHCAM_KEY_END, KEY_PLAIN, 0},
    {"PageUp", CRASHCAM_KEY_PAGE_UP, KEY_PLAIN, 0},
    {"PageDown", CRASHCAM_KEY_PAGE_DOWN, KEY_PLAIN, 0},
    {"Left", CRASHCAM_KEY_LEFT, KEY_PLAIN, 0},
    {"Right", CRASHCAM_KEY_RIGHT, KEY_PLAIN, 0},
    {"Up", CRASHCAM_KEY_UP, KEY_PLAIN, 0},
    {"Down", CRASHCAM_KEY_DOWN, KEY_PLAIN, 0},
    {"NumLock", CRASHCAM_KEY_NUM_LOCK, KEY_PLAIN, 0},
    {"ScrollLock", CRASHCAM_KEY_SCROLL_LOCK, KEY_PLAIN, 0},
    {"PrintScreen", CRASHCAM_KEY_PRINT_SCREEN, KEY_PLAIN, 0},
    {"Pause", CRASHCAM_KEY_PAUSE, KEY_PLAIN, 0},
    {"Menu", CRASHCAM_KEY_MENU, KEY_PLAIN, 0},
};

static const named_key *find_named(uint32_t code)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (named_keys[i].code == code) {
            return &named_keys[i];
        }
    }
    return NULL;
}

static bool is_function_key(uint32_t code)
{
    return code >= CRASHCAM_KEY_F1 && code <= CRASHCAM_KEY_F24;
}

static bool is_printable(uint32_t code)
{
    return code >= ' ' && code <= '~';
}

key_class key_class_of(uint32_t code)
{
    const named_key *named = find_named(code);
    return named ? named->class : is_function_key(code) ? KEY_PLAIN : KEY_CHARACTER;
}

uint32_t key_fold(uint32_t code)
{
    return code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code;
}

bool key_name(uint32_t code, char name[KEY_NAME_SIZE])
{
    const named_key *named = find_named(code);
    return named ? text_copy(name, KEY_NAME_SIZE, named->name)
           : is_function_key(code)
               ? text_format(name, KEY_NAME_SIZE, "F%u", (unsigned)(code - CRASHCAM_KEY_F1 + 1))
               : is_printable(code) && text_format(name, KEY_NAME_SIZE, "%c", (char)code);
}

bool key_list_read(const char *text, key_list *list)
{
    *list = (key_list){{1}};
    for (; is_printable((unsigned char)*text); text++) {
        uint32_t code = key_fold((unsigned char)*text);
        list->words[code / 32] |= UINT32_C(1) << code % 32;
    }
    return *text == '\0';
}

bool key_list_is_given(const key_list *list)
{
    return list->words[0] & 1;
}

bool key_list_has(const key_list *list, uint32_t folded_code)
{
    return is_printable(folded_code) &&
           (key_list_is_given(list) ? list->words[folded_code / 32] >> folded_code % 32 & 1
                                    : strchr(KEY_LIST_DEFAULT, (int)folded_code) != NULL);
}

static bool is_spelt(uint32_t code, const char *word, size_t length)
{
    char name[KEY_NAME_SIZE];
    bool same = key_name(code, name) && strlen(name) == length;
    for (size_t i = 0; same && i < length; i++) {
        same = key_fold((unsigned char)name[i]) == key_fold((unsigned char)word[i]);
    }
    return same;
}

/* 0 for a word that is no key's name. */
static uint32_t code_of(const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (named_keys[i].code != CRASHCAM_KEY_OTHER && is_spelt(named_keys[i].code, word, length)) {
            return named_keys[i].code;
        }
    }
    for (uint32_t code = CRASHCAM_KEY_F1; code <= CRASHCAM_KEY_F24; code++) {
        if (is_spelt(code, word, length)) {
            return code;
        }
    }
    return length == 1 && is_printable((unsigned char)word[0]) ? key_fold((unsigned char)word[0]) : 0;
}

bool hotkey_read(const char *text, hotkey *key)
{
    *key = (hotkey){0};
    while (*text) {
        /* The first character may be the + key itself. */
        size_t length = 1 + strcspn(text + 1, "+");
        uint32_t code = code_of(text, length);
        const named_key *named = find_named(code);
        uint32_t modifier = named ? named->modifier : 0;
        if (!text[length] || !modifier) {
            key->code = code;
            return code && !modifier && !text[length];
        }
        key->modifiers |= modifier;
        text += length + 1;
    }
    return false;
}
