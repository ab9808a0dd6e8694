/* The shader, and the engine's objects that run it. */
#include "shrink.h"

enum { STAGE_COMPUTE = 4, UNIFORM_SAMPLER_WITH_TEXTURE = 1, UNIFORM_STORAGE_BUFFER = 8, GROUP_SIDE = 8 };

/* An area filter, as the library's own: a masked pixel colours nothing that its mask does not cover. With HDR 2D
 * the viewport is linear, and is clipped as Godot clips it for the screen. */
static const char source[] =
    "#version 450\n"
    "layout(local_size_x = 8, local_size_y = 8) in;\n"
    "layout(set = 0, binding = 0) uniform sampler2D picture;\n"
    "layout(set = 0, binding = 1, std430) restrict writeonly buffer Out { uint pixels[]; };\n"
    "layout(push_constant, std430) uniform Given { ivec2 size; int is_linear; int unused; } given;\n"
    "vec3 shown(ivec2 at) {\n"
    "    vec3 c = clamp(texelFetch(picture, at, 0).rgb, 0.0, 1.0);\n"
    "    if (given.is_linear == 0) return c;\n"
    "    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));\n"
    "}\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_GlobalInvocationID.xy), whole = textureSize(picture, 0);\n"
    "    if (any(greaterThanEqual(at, given.size))) return;\n"
    "    ivec2 from = at * whole, to = from + whole;\n"
    "    vec3 sum = vec3(0.0);\n"
    "    for (int y = from.y / given.size.y; y * given.size.y < to.y; y++) {\n"
    "        for (int x = from.x / given.size.x; x * given.size.x < to.x; x++) {\n"
    "            ivec2 start = ivec2(x, y) * given.size, share = min(start + given.size, to) - max(start, from);\n"
    "            sum += shown(ivec2(x, y)) * float(share.x * share.y);\n"
    "        }\n"
    "    }\n"
    "    pixels[at.y * given.size.x + at.x] = packUnorm4x8(vec4(sum / float(whole.x * whole.y), 1.0));\n"
    "}\n";

/* RIDs, which own nothing. The engine frees the pipeline with the shader, and the uniforms with their texture. */
static variant shader, pipeline, sampler, buffer, uniforms;
static int64_t texture_in_uniforms;
static const variant *device;

bool shrink_open(const variant *rendering_device, canvas largest, problem *why)
{
    device = rendering_device;
    variant text = of_new("RDShaderSource");
    DO(&text, "set_stage_source", of_int(STAGE_COMPUTE), of_text(source));
    shader = CALL(device, "shader_create_from_spirv", CALL(device, "shader_compile_spirv_from_source", text));
    if (!godot.variant_booleanize(&shader)) {
        return problem_set(why, "this Godot cannot compile a compute shader");
    }
    pipeline = CALL(device, "compute_pipeline_create", copy_of(&shader));
    sampler = CALL(device, "sampler_create", of_new("RDSamplerState"));
    buffer = CALL(device, "storage_buffer_create", of_int((int64_t)largest.width * largest.height * 4));
    return true;
}

static variant uniform_new(int binding, int type, const variant *first, const variant *second)
{
    variant uniform = of_new("RDUniform");
    DO(&uniform, "set_binding", of_int(binding));
    DO(&uniform, "set_uniform_type", of_int(type));
    DO(&uniform, "add_id", copy_of(first));
    if (second) {
        DO(&uniform, "add_id", copy_of(second));
    }
    return uniform;
}

static void bind_texture(const variant *texture)
{
    int64_t id = as_int(CALL(texture, "get_id"));
    if (id != texture_in_uniforms) {
        variant list = of_empty(TYPE_ARRAY);
        DO(&list, "append", uniform_new(0, UNIFORM_SAMPLER_WITH_TEXTURE, &sampler, texture));
        DO(&list, "append", uniform_new(1, UNIFORM_STORAGE_BUFFER, &buffer, NULL));
        uniforms = CALL(device, "uniform_set_create", list, copy_of(&shader), of_int(0));
        texture_in_uniforms = id;
    }
}

variant shrink(const variant *texture, bool is_linear, uint32_t width, uint32_t height)
{
    bind_texture(texture);
    const int64_t numbers[] = {width, height, is_linear, 0};
    variant given = of_empty(TYPE_BYTES);
    DO(&given, "resize", of_int(4 * COUNT_OF(numbers)));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        DO(&given, "encode_s32", of_int(4 * (int64_t)i), of_int(numbers[i]));
    }
    int64_t list = as_int(CALL(device, "compute_list_begin"));
    DO(device, "compute_list_bind_compute_pipeline", of_int(list), copy_of(&pipeline));
    DO(device, "compute_list_bind_uniform_set", of_int(list), copy_of(&uniforms), of_int(0));
    DO(device, "compute_list_set_push_constant", of_int(list), given, of_int(4 * COUNT_OF(numbers)));
    DO(device, "compute_list_dispatch", of_int(list), of_int((width + GROUP_SIDE - 1) / GROUP_SIDE),
       of_int((height + GROUP_SIDE - 1) / GROUP_SIDE), of_int(1));
    DO(device, "compute_list_end");
    return copy_of(&buffer);
}

void shrink_close(void)
{
    DO(device, "free_rid", copy_of(&shader));
    DO(device, "free_rid", copy_of(&sampler));
    DO(device, "free_rid", copy_of(&buffer));
}
