/* Stands in front of the ways out of a fault handler other than a return: exits and long jumps. */
#include "fault/linux/hook.h"
#include "hooks/signals/next.h"

/* Apart, so that the caller has no local whose address is taken, and can end in a jump. */
__attribute__((noinline)) static void note_exit(int status)
{
    notes_exit(&status);
}

#define LIKE_EXIT(name)                \
    STAND_IN(void, name, (int status)) \
    {                                  \
        note_exit(status);             \
        NEXT(name)(status);            \
    }

LIKE_EXIT(exit)
LIKE_EXIT(quick_exit)
LIKE_EXIT(_exit)
LIKE_EXIT(_Exit)

#define LIKE_LONGJMP(name)                          \
    STAND_IN(void, name, (void *buffer, int value)) \
    {                                               \
        notes_jump();                               \
        NEXT(name)(buffer, value);                  \
    }

LIKE_LONGJMP(longjmp)
LIKE_LONGJMP(_longjmp)
LIKE_LONGJMP(siglongjmp)
LIKE_LONGJMP(__longjmp_chk)
