/* Runs convert.metal, one thread after another. */
#include "metal/shader.h"

#include "capture/metal/convert.metal"

size_t shader_constants_size(void)
{
    return sizeof(Constants);
}

void shader_run(const void *constants, void *canvas, const fake_object *texture, unsigned across, unsigned down)
{
    for (uint y = 0; y < down; y++) {
        for (uint x = 0; x < across; x++) {
            crashcam_convert(*static_cast<const Constants *>(constants), *static_cast<Canvas *>(canvas), {texture},
                             uint3(x, y, 0));
        }
    }
}
