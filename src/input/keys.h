/* What each key is called, and what it can give away. */
#ifndef CRASHCAM_INPUT_KEYS_H
#define CRASHCAM_INPUT_KEYS_H

#include "input/event.h"

typedef enum key_class {
    KEY_CHARACTER = 0, /* or one that we do not know */
    KEY_COMPANION,     /* names no character, but among typing it would count words, capitals or slips */
    KEY_PLAIN
} key_class;

key_class key_class_of(uint32_t code);
/* Letters become capitals. */
uint32_t key_fold(uint32_t code);

/* A bit for each ASCII character, folded. All zeros is the default; any list that was given has bit 0. */
enum { KEY_LIST_WORDS = 4 };
typedef struct key_list {
    uint32_t words[KEY_LIST_WORDS];
} key_list;

#define KEY_LIST_DEFAULT "WASD"

/* False if the text holds anything but printable ASCII. */
bool key_list_read(const char *text, key_list *list);
bool key_list_is_given(const key_list *list);
bool key_list_has(const key_list *list, uint32_t folded_code);

typedef struct hotkey {
    uint32_t code;      /* folded; 0: none */
    uint32_t modifiers; /* CRASHCAM_WITH_* */
} hotkey;

/* Such as "F9" or "ctrl+shift+s". */
bool hotkey_read(const char *text, hotkey *key);

enum { KEY_NAME_SIZE = 16 };
/* Of a folded code that is a named key or printable ASCII; else false. */
bool key_name(uint32_t code, char name[KEY_NAME_SIZE]);

#endif
