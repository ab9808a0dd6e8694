/* Works out what a context can do from its version and extensions, and loads the functions for that. */
#include "capture/gl/api.h"

#include "os/os.h"

#include <string.h>

/* The first row that holds grants its feature, and gives the ending of that feature's function names. Only
 * these rows are believed: glXGetProcAddress gives an address for any name at all. */
static const struct {
    gl_feature feature;
    uint8_t desktop_version, es_version;
    const char *extension;
    const char *suffix;
} grants[] = {
    {HAS_SHADERS, 20, 20, NULL, ""},
    {HAS_FRAMEBUFFERS, 30, 20, "GL_ARB_framebuffer_object", ""},
    {HAS_FRAMEBUFFERS, 0, 0, "GL_EXT_framebuffer_object", "EXT"},
    {HAS_FRAMEBUFFERS, 0, 0, "GL_OES_framebuffer_object", "OES"},
    {HAS_READ_FRAMEBUFFER, 30, 30, "GL_ARB_framebuffer_object", ""},
    {HAS_READ_FRAMEBUFFER, 0, 0, "GL_EXT_framebuffer_blit", ""},
    {HAS_READ_FRAMEBUFFER, 0, 0, "GL_NV_framebuffer_blit", ""},
    {HAS_READ_FRAMEBUFFER, 0, 0, "GL_ANGLE_framebuffer_blit", ""},
    {HAS_READ_BUFFER, 10, 30, NULL, ""},
    {HAS_READ_FORMAT, 41, 20, "GL_ARB_ES2_compatibility", ""},
    {HAS_PACK_ROWS, 10, 30, "GL_NV_pack_subimage", ""},
    {HAS_PACK_INVERT, 0, 0, "GL_MESA_pack_invert", ""},
    {HAS_PACK_REVERSE, 0, 0, "GL_ANGLE_pack_reverse_row_order", ""},
    {HAS_PIXEL_BUFFERS, 21, 30, NULL, ""},
    {HAS_PIXEL_BUFFERS, 0, 0, "GL_NV_pixel_buffer_object", "OES"},
    {HAS_MAP, 21, 0, NULL, ""},
    {HAS_MAP_RANGE, 30, 30, "GL_ARB_map_buffer_range", ""},
    {HAS_BUFFER_STORAGE, 44, 0, "GL_ARB_buffer_storage", ""},
    {HAS_BUFFER_STORAGE, 0, 0, "GL_EXT_buffer_storage", "EXT"},
    {HAS_FENCES, 32, 30, "GL_ARB_sync", ""},
    {HAS_VERTEX_ARRAYS, 30, 30, "GL_ARB_vertex_array_object", ""},
    {HAS_VERTEX_ARRAYS, 0, 0, "GL_OES_vertex_array_object", "OES"},
    {HAS_SAMPLERS, 33, 30, "GL_ARB_sampler_objects", ""},
    {HAS_SRGB_SWITCH, 30, 0, "GL_ARB_framebuffer_sRGB", ""},
    {HAS_SRGB_SWITCH, 0, 0, "GL_EXT_framebuffer_sRGB", ""},
    {HAS_SRGB_SKIP, 0, 0, "GL_EXT_texture_sRGB_decode", ""},
    {HAS_FLOAT_PICTURES, 30, 30, "GL_ARB_half_float_pixel", ""},
    {HAS_READ_CLAMP, 30, 0, NULL, ""},
    {HAS_READ_CLAMP, 0, 0, "GL_ARB_color_buffer_float", "ARB"},
    {HAS_INDEXED_STATE, 30, 32, NULL, ""},
    {HAS_INDEXED_STATE, 0, 0, "GL_OES_draw_buffers_indexed", "OES"},
    {HAS_INDEXED_STATE, 0, 0, "GL_EXT_draw_buffers_indexed", "EXT"},
    {HAS_VIEWPORT_ARRAY, 41, 0, "GL_ARB_viewport_array", ""},
    {HAS_VIEWPORT_ARRAY, 0, 0, "GL_OES_viewport_array", "OES"},
    {HAS_CLIP_DISTANCES, 10, 0, "GL_EXT_clip_cull_distance", ""},
    {HAS_QUERIES, 15, 30, NULL, ""},
    {HAS_FEEDBACK_QUERY, 40, 30, "GL_ARB_transform_feedback2", ""},
    {HAS_SUBROUTINES, 40, 0, NULL, ""},
    {HAS_BLIT, 30, 30, NULL, ""},
    {HAS_COMPUTE, 43, 31, NULL, ""},
};

/* Some drivers give a game that asks for GL 3.3 just that version, and the rest as extensions. */
static const char *const compute_extensions[] = {"GL_ARB_compute_shader", "GL_ARB_shader_storage_buffer_object",
                                                 "GL_ARB_shader_image_load_store",
                                                 "GL_ARB_shading_language_420pack", "GL_ARB_texture_storage"};

static const struct {
    const char *name;
    uint32_t id;
} vendors[] = {{"NVIDIA", 0x10de}, {"nouveau", 0x10de}, {"AMD", 0x1002}, {"ATI ", 0x1002}, {"Intel", 0x8086}};

static const char *const software_renderers[] = {
    "llvmpipe",          "softpipe",    "SwiftShader",           "Software Rasterizer",
    "Software Renderer", "GDI Generic", "Microsoft Basic Render"};

bool gl_at_least(const gl_api *gl, uint32_t desktop_version, uint32_t es_version)
{
    uint32_t least = gl_has(gl, HAS_DESKTOP) ? desktop_version : es_version;
    return least != 0 && gl->version >= least;
}

GLint gl_integer(const gl_api *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static crashcam_gl_function find_function(crashcam_gl_loader loader, const char *name)
{
    crashcam_gl_function function = loader(name);
#ifdef _WIN32
    /* wglGetProcAddress knows nothing of GL 1.1, and some drivers say so with a small number, not with null. */
    if ((uintptr_t)function + 1 <= 4) {
        void *library = os_library_open("opengl32.dll");
        function = library ? os_library_function(library, name) : NULL;
        if (library) {
            os_library_close(library);
        }
    }
#endif
    return function;
}

/* Grants the feature if all its functions are there. */
static bool load_feature(gl_api *gl, crashcam_gl_loader loader, gl_feature feature, const char *suffix)
{
#define GL_ROW(feature, result, name, parameters) {feature, offsetof(gl_api, name), "gl" #name},
    static const struct {
        gl_feature feature;
        size_t offset;
        const char *name;
    } functions[] = {GL_FUNCTIONS(GL_ROW)};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (functions[i].feature == feature) {
            char name[64];
            text_format(name, sizeof name, "%s%s", functions[i].name, suffix);
            crashcam_gl_function function = find_function(loader, name);
            if (!function) {
                return false;
            }
            memcpy((char *)gl + functions[i].offset, &function, sizeof function);
        }
    }
    gl->features |= feature;
    return true;
}

static bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; at && (at = strstr(at, word)) != NULL; at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static bool has_extension(const gl_api *gl, const char *extension)
{
    if (!gl_has(gl, HAS_VERSION_3)) {
        return has_word(gl->GetString(GL_EXTENSIONS), extension);
    }
    GLint count = gl_integer(gl, GL_NUM_EXTENSIONS);
    for (GLint i = 0; i < count; i++) {
        if (has_word(gl->GetStringi(GL_EXTENSIONS, (GLuint)i), extension)) {
            return true;
        }
    }
    return false;
}

static bool has_fixed_function(const gl_api *gl)
{
    if (gl->version >= 30 && (gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)) {
        return false;
    }
    if (gl->version >= 32) {
        return !(gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
    }
    return gl->version < 31 || has_extension(gl, "GL_ARB_compatibility");
}

/* From "4.6.0 NVIDIA 550.54" or "OpenGL ES 3.2 Mesa 22.3.6"; 0 if it is neither. */
static uint32_t parse_version(const char *text)
{
    const char *at = text + strcspn(text, "123456789");
    bool valid = at[0] && at[1] == '.' && at[2] >= '0' && at[2] <= '9';
    return valid ? (uint32_t)(at[0] - '0') * 10 + (uint32_t)(at[2] - '0') : 0;
}

static void identify_device(gl_api *gl)
{
    const char *vendor = gl->GetString(GL_VENDOR);
    text_copy(gl->renderer, sizeof gl->renderer, gl->GetString(GL_RENDERER));
    for (size_t i = 0; i < COUNT_OF(vendors) && !gl->vendor_id; i++) {
        if ((vendor && strstr(vendor, vendors[i].name)) || strstr(gl->renderer, vendors[i].name)) {
            gl->vendor_id = vendors[i].id;
        }
    }
    for (size_t i = 0; i < COUNT_OF(software_renderers); i++) {
        gl->software = gl->software || strstr(gl->renderer, software_renderers[i]);
    }
}

static bool computes_by_extension(const gl_api *gl)
{
    bool has_all = gl_at_least(gl, 33, 0);
    for (size_t i = 0; has_all && i < COUNT_OF(compute_extensions); i++) {
        has_all = has_extension(gl, compute_extensions[i]);
    }
    return has_all;
}

static void learn_limits(gl_api *gl)
{
    gl->largest_texture = (uint32_t)gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    if (gl_has(gl, HAS_FIXED_FUNCTION)) {
        gl->attribute_stack_size = (uint32_t)gl_integer(gl, GL_MAX_ATTRIB_STACK_DEPTH);
    }
    if (gl_has(gl, HAS_SHADERS)) {
        gl->texture_unit = (GLuint)gl_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS) - 1;
    }
    /* Of those that every context has. */
    gl->storage_binding = gl_has(gl, HAS_DESKTOP) ? 7 : 3;
}

bool gl_api_load(gl_api *gl, crashcam_gl_loader loader, problem *why)
{
    *gl = (gl_api){0};
    if (!load_feature(gl, loader, HAS_BASICS, "")) {
        return problem_set(why, "get_proc_address does not give the functions of OpenGL 1.1");
    }
    const char *version = gl->GetString(GL_VERSION);
    gl->version = version ? parse_version(version) : 0;
    if (!gl->version) {
        return problem_set(why, "no OpenGL context is current on this thread");
    }
    /* State that exists but could not be set aside would spoil the picture, so a missing function is an error. */
    bool desktop = !text_starts_with(version, "OpenGL ES");
    bool loaded = (!desktop || load_feature(gl, loader, HAS_DESKTOP, "")) &&
                  (gl->version < 30 || load_feature(gl, loader, HAS_VERSION_3, "")) &&
                  (!desktop || !has_fixed_function(gl) || load_feature(gl, loader, HAS_FIXED_FUNCTION, ""));
    for (size_t i = 0; loaded && i < COUNT_OF(grants); i++) {
        if (gl_has(gl, grants[i].feature)) {
            continue;
        }
        if (gl_at_least(gl, grants[i].desktop_version, grants[i].es_version)) {
            loaded = load_feature(gl, loader, grants[i].feature, "");
        } else if (grants[i].extension && has_extension(gl, grants[i].extension)) {
            load_feature(gl, loader, grants[i].feature, grants[i].suffix);
        }
    }
    if (loaded && !gl_has(gl, HAS_COMPUTE) && computes_by_extension(gl)) {
        load_feature(gl, loader, HAS_COMPUTE, "");
    }
    learn_limits(gl);
    identify_device(gl);
    return loaded || problem_set(why, "get_proc_address does not give all the functions of %s", version);
}
