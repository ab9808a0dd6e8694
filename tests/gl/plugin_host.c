/* Runs a game that is a library, opened with RTLD_LOCAL, as a scripting language would: plugin_host GAME ARGS...
 */
#include "support/check.h"

#include <dlfcn.h>

int main(int count, char **arguments)
{
    CHECK(count > 1);
    void *game = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    CHECK_THAT(game, "%s", dlerror());
    return ((int (*)(int, char **))dlsym(game, "main"))(count - 1, arguments + 1);
}
