/* Makes and checks ids. */
#include "store/id.h"

#include "os/os.h"

#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

bool id_make(char id[CRASHCAM_ID_SIZE])
{
    uint8_t bytes[16];
    if (!os_random(bytes, sizeof bytes)) {
        return false;
    }
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    for (size_t i = 0; i < sizeof bytes; i++) {
        id[2 * i] = hex_digits[bytes[i] >> 4];
        id[2 * i + 1] = hex_digits[bytes[i] & 15];
    }
    id[2 * sizeof bytes] = '\0';
    return true;
}

bool id_is_valid(const char *text)
{
    return strspn(text, hex_digits) == CRASHCAM_ID_SIZE - 1 && text[CRASHCAM_ID_SIZE - 1] == '\0';
}
