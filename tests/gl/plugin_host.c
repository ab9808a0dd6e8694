/* Runs a game that is a library, opened with RTLD_LOCAL, as a scripting language would: plugin_host GAME ARGS...
 * PLUGIN_FLAGS may give other flags for dlopen, as a number. */
#include "support/check.h"

#include <dlfcn.h>

int main(int count, char **arguments)
{
    CHECK(count > 1);
    const char *flags = getenv("PLUGIN_FLAGS");
    void *game = dlopen(arguments[1], flags ? atoi(flags) : RTLD_NOW | RTLD_LOCAL);
    CHECK_THAT(game, "%s", dlerror());
    return ((int (*)(int, char **))dlsym(game, "main"))(count - 1, arguments + 1);
}
