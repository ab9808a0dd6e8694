/* The table of virtual keys. One that is not in it, such as an IME's, counts as typing. */
#include "hooks/windows_input/keys.h"

#include "crashcam_input.h"
#include "os/text.h"
#include "os/windows/win32.h"

static const struct {
    uint8_t first, last;
    uint32_t code;
} specials[] = {
    {VK_ESCAPE, VK_ESCAPE, CRASHCAM_KEY_ESCAPE},
    {VK_RETURN, VK_RETURN, CRASHCAM_KEY_ENTER},
    {VK_TAB, VK_TAB, CRASHCAM_KEY_TAB},
    {VK_BACK, VK_BACK, CRASHCAM_KEY_BACKSPACE},
    {VK_DELETE, VK_DELETE, CRASHCAM_KEY_DELETE},
    {VK_INSERT, VK_INSERT, CRASHCAM_KEY_INSERT},
    {VK_HOME, VK_HOME, CRASHCAM_KEY_HOME},
    {VK_END, VK_END, CRASHCAM_KEY_END},
    {VK_PRIOR, VK_PRIOR, CRASHCAM_KEY_PAGE_UP},
    {VK_NEXT, VK_NEXT, CRASHCAM_KEY_PAGE_DOWN},
    {VK_LEFT, VK_LEFT, CRASHCAM_KEY_LEFT},
    {VK_RIGHT, VK_RIGHT, CRASHCAM_KEY_RIGHT},
    {VK_UP, VK_UP, CRASHCAM_KEY_UP},
    {VK_DOWN, VK_DOWN, CRASHCAM_KEY_DOWN},
    {VK_SHIFT, VK_SHIFT, CRASHCAM_KEY_SHIFT},
    {VK_LSHIFT, VK_RSHIFT, CRASHCAM_KEY_SHIFT},
    {VK_CONTROL, VK_CONTROL, CRASHCAM_KEY_CTRL},
    {VK_LCONTROL, VK_RCONTROL, CRASHCAM_KEY_CTRL},
    {VK_MENU, VK_MENU, CRASHCAM_KEY_ALT},
    {VK_LMENU, VK_RMENU, CRASHCAM_KEY_ALT},
    {VK_LWIN, VK_RWIN, CRASHCAM_KEY_SUPER},
    {VK_CAPITAL, VK_CAPITAL, CRASHCAM_KEY_CAPS_LOCK},
    {VK_NUMLOCK, VK_NUMLOCK, CRASHCAM_KEY_NUM_LOCK},
    {VK_SCROLL, VK_SCROLL, CRASHCAM_KEY_SCROLL_LOCK},
    {VK_SNAPSHOT, VK_SNAPSHOT, CRASHCAM_KEY_PRINT_SCREEN},
    {VK_PAUSE, VK_PAUSE, CRASHCAM_KEY_PAUSE},
    {VK_APPS, VK_APPS, CRASHCAM_KEY_MENU},
    {VK_CLEAR, VK_CLEAR, CRASHCAM_KEY_OTHER},
    {VK_BROWSER_BACK, VK_LAUNCH_APP2, CRASHCAM_KEY_OTHER},
};

uint32_t code_of_virtual_key(uint32_t key, uint32_t character)
{
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (key >= specials[i].first && key <= specials[i].last) {
            return specials[i].code;
        }
    }
    /* A letter's or a digit's key has the Latin character for its number, in any layout. */
    return key >= VK_F1 && key <= VK_F24                              ? CRASHCAM_KEY_F1 + key - VK_F1
           : (key >= 'A' && key <= 'Z') || (key >= '0' && key <= '9') ? key
           : character <= '~'                                         ? character
                                                                      : 0;
}
