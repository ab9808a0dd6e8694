/* What a whole recording costs, at the defaults in software. It needs ffmpeg, glmark2-es2, a screen of its own,
 * and a working directory on a real disk:
 *
 *   xvfb-run -a -s "-screen 0 1280x720x24" bench_recorder [cost | disk | frame-rate | faults | input] */
#include "rig.h"

#include <string.h>

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"cost", bench_cost},
                 {"disk", bench_disk},
                 {"frame-rate", bench_frame_rate},
                 {"faults", bench_faults},
                 {"input", bench_input}};
    if (count > 1 && strcmp(arguments[1], "mend") == 0) {
        return faults_serve_mending(count > 2);
    }
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (count < 2 || strcmp(arguments[1], parts[i].name) == 0) {
            known = true;
            parts[i].run();
            path_remove_tree(RIG_DIRECTORY);
        }
    }
    rig_need(known, "run that: the parts are cost, disk, frame-rate, faults and input");
    return 0;
}
