/* The real Objective-C runtime. A game that has a Metal device has loaded it, Foundation and Metal already. */
#include "capture/metal/runtime.h"

#include "os/os.h"

#include <pthread.h>

static struct {
    void (*objc_msgSend)(void);
    metal_id (*objc_getClass)(const char *name);
    const void *(*sel_registerName)(const char *name);
    void *(*objc_autoreleasePoolPush)(void);
    void (*objc_autoreleasePoolPop)(void *pool);
    const void *selectors[METAL_SELECTOR_COUNT];
    bool loaded;
} objc;

static void load(void)
{
#define TEXT_OF(name, text) text,
    static const char *const names[] = {METAL_SELECTORS(TEXT_OF)};
    void *library = os_library_open("/usr/lib/libobjc.A.dylib");
#define LOAD(name) (objc.name = (__typeof__(objc.name))os_library_function(library, #name))
    objc.loaded = library && LOAD(objc_msgSend) && LOAD(objc_getClass) && LOAD(sel_registerName) &&
                  LOAD(objc_autoreleasePoolPush) && LOAD(objc_autoreleasePoolPop);
    for (size_t i = 0; objc.loaded && i < COUNT_OF(names); i++) {
        objc.selectors[i] = objc.sel_registerName(names[i]);
    }
}

bool metal_runtime_open(problem *why)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return objc.loaded || problem_set(why, "the Objective-C runtime cannot be loaded");
}

metal_id metal_class(const char *name)
{
    return objc.objc_getClass(name);
}

const void *metal_selector_of(metal_selector selector)
{
    return objc.selectors[selector];
}

void (*metal_sender(metal_selector selector))(void)
{
    /* None of our messages returns a struct, for which x86-64 has another function. */
    (void)selector;
    return objc.objc_msgSend;
}

void *metal_pool_push(void)
{
    return objc.objc_autoreleasePoolPush();
}

void metal_pool_pop(void *pool)
{
    objc.objc_autoreleasePoolPop(pool);
}

void metal_on_completion(metal_id commands, void (*handler)(void *user, metal_id commands), void *user)
{
    typedef void (^completion)(metal_id);
    completion block = ^(metal_id completed) {
      handler(user, completed);
    };
    /* Metal copies the block off our stack. */
    METAL_SEND(void, (completion), commands, METAL_ADD_HANDLER, block);
}
