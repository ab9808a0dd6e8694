/* One context's functions, and what it can do.
 *
 * Reading an error would take the game's own from it, and there is no putting one back. So capture never calls
 * glGetError, and makes no call that could raise one: everything beyond GL 1.1 is guarded by a feature. */
#ifndef CRASHCAM_CAPTURE_GL_API_H
#define CRASHCAM_CAPTURE_GL_API_H

#include "capture/gl/constants.h"
#include "crashcam_gl.h"
#include "os/text.h"

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

typedef uint32_t GLenum;
typedef uint32_t GLuint;
typedef int32_t GLint;
typedef uint8_t GLboolean;
typedef struct gl_sync *GLsync;

typedef enum gl_feature {
    HAS_BASICS = 1 << 0,
    HAS_DESKTOP = 1 << 1,        /* not GLES */
    HAS_FIXED_FUNCTION = 1 << 2, /* a desktop context that is not core */
    HAS_VERSION_3 = 1 << 3,
    HAS_SHADERS = 1 << 4,
    HAS_FRAMEBUFFERS = 1 << 5,
    HAS_READ_FRAMEBUFFER = 1 << 6, /* a binding apart from the one for drawing */
    HAS_READ_BUFFER = 1 << 7,
    HAS_READ_FORMAT = 1 << 8, /* says which format it reads fastest */
    HAS_PACK_ROWS = 1 << 9,
    HAS_PACK_INVERT = 1 << 10,
    HAS_PACK_REVERSE = 1 << 11,
    HAS_PIXEL_BUFFERS = 1 << 12,
    HAS_MAP = 1 << 13,
    HAS_MAP_RANGE = 1 << 14,
    HAS_BUFFER_STORAGE = 1 << 15,
    HAS_FENCES = 1 << 16,
    HAS_VERTEX_ARRAYS = 1 << 17,
    HAS_SAMPLERS = 1 << 18,
    HAS_SRGB_SWITCH = 1 << 19,
    HAS_SRGB_SKIP = 1 << 20,
    HAS_FLOAT_PICTURES = 1 << 21,
    HAS_READ_CLAMP = 1 << 22,
    HAS_INDEXED_STATE = 1 << 23,
    HAS_VIEWPORT_ARRAY = 1 << 24,
    HAS_CLIP_DISTANCES = 1 << 25,
    HAS_QUERIES = 1 << 26,
    HAS_FEEDBACK_QUERY = 1 << 27,
    HAS_SUBROUTINES = 1 << 28,
    HAS_BLIT = 1 << 29,
    HAS_COMPUTE = 1 << 30 /* with storage buffers and all of GL 3.3 or GLES 3.1 */
} gl_feature;

/* clang-format off */
#define GL_FUNCTIONS(X) \
    X(HAS_BASICS, void, BindTexture, (GLenum, GLuint)) \
    X(HAS_BASICS, void, ColorMask, (GLboolean, GLboolean, GLboolean, GLboolean)) \
    X(HAS_BASICS, void, CopyTexSubImage2D, (GLenum, GLint, GLint, GLint, GLint, GLint, GLint, GLint)) \
    X(HAS_BASICS, void, DeleteTextures, (GLint, const GLuint *)) \
    X(HAS_BASICS, void, Disable, (GLenum)) \
    X(HAS_BASICS, void, DrawArrays, (GLenum, GLint, GLint)) \
    X(HAS_BASICS, void, Enable, (GLenum)) \
    X(HAS_BASICS, void, GenTextures, (GLint, GLuint *)) \
    X(HAS_BASICS, void, GetFloatv, (GLenum, float *)) \
    X(HAS_BASICS, void, GetIntegerv, (GLenum, GLint *)) \
    X(HAS_BASICS, const char *, GetString, (GLenum)) \
    X(HAS_BASICS, GLboolean, IsEnabled, (GLenum)) \
    X(HAS_BASICS, GLboolean, IsTexture, (GLuint)) \
    X(HAS_BASICS, void, PixelStorei, (GLenum, GLint)) \
    X(HAS_BASICS, void, ReadPixels, (GLint, GLint, GLint, GLint, GLenum, GLenum, void *)) \
    X(HAS_BASICS, void, TexImage2D, (GLenum, GLint, GLint, GLint, GLint, GLint, GLenum, GLenum, const void *)) \
    X(HAS_BASICS, void, TexParameteri, (GLenum, GLenum, GLint)) \
    X(HAS_BASICS, void, Viewport, (GLint, GLint, GLint, GLint)) \
    X(HAS_DESKTOP, void, PolygonMode, (GLenum, GLenum)) \
    X(HAS_FIXED_FUNCTION, void, PixelTransferf, (GLenum, float)) \
    X(HAS_FIXED_FUNCTION, void, PopAttrib, (void)) \
    X(HAS_FIXED_FUNCTION, void, PushAttrib, (GLuint)) \
    X(HAS_VERSION_3, const char *, GetStringi, (GLenum, GLuint)) \
    X(HAS_SHADERS, void, ActiveTexture, (GLenum)) \
    X(HAS_SHADERS, void, AttachShader, (GLuint, GLuint)) \
    X(HAS_SHADERS, void, BindAttribLocation, (GLuint, GLuint, const char *)) \
    X(HAS_SHADERS, void, BindBuffer, (GLenum, GLuint)) \
    X(HAS_SHADERS, void, BufferData, (GLenum, ptrdiff_t, const void *, GLenum)) \
    X(HAS_SHADERS, void, CompileShader, (GLuint)) \
    X(HAS_SHADERS, GLuint, CreateProgram, (void)) \
    X(HAS_SHADERS, GLuint, CreateShader, (GLenum)) \
    X(HAS_SHADERS, void, DeleteBuffers, (GLint, const GLuint *)) \
    X(HAS_SHADERS, void, DeleteProgram, (GLuint)) \
    X(HAS_SHADERS, void, DeleteShader, (GLuint)) \
    X(HAS_SHADERS, void, EnableVertexAttribArray, (GLuint)) \
    X(HAS_SHADERS, void, GenBuffers, (GLint, GLuint *)) \
    X(HAS_SHADERS, void, GetBufferParameteriv, (GLenum, GLenum, GLint *)) \
    X(HAS_SHADERS, void, GetProgramInfoLog, (GLuint, GLint, GLint *, char *)) \
    X(HAS_SHADERS, void, GetProgramiv, (GLuint, GLenum, GLint *)) \
    X(HAS_SHADERS, void, GetShaderInfoLog, (GLuint, GLint, GLint *, char *)) \
    X(HAS_SHADERS, void, GetShaderiv, (GLuint, GLenum, GLint *)) \
    X(HAS_SHADERS, GLint, GetUniformLocation, (GLuint, const char *)) \
    X(HAS_SHADERS, void, LinkProgram, (GLuint)) \
    X(HAS_SHADERS, void, ShaderSource, (GLuint, GLint, const char *const *, const GLint *)) \
    X(HAS_SHADERS, void, Uniform1i, (GLint, GLint)) \
    X(HAS_SHADERS, void, Uniform2fv, (GLint, GLint, const float *)) \
    X(HAS_SHADERS, void, UseProgram, (GLuint)) \
    X(HAS_SHADERS, void, VertexAttribPointer, (GLuint, GLint, GLenum, GLboolean, GLint, const void *)) \
    X(HAS_FRAMEBUFFERS, void, BindFramebuffer, (GLenum, GLuint)) \
    X(HAS_FRAMEBUFFERS, GLenum, CheckFramebufferStatus, (GLenum)) \
    X(HAS_FRAMEBUFFERS, void, DeleteFramebuffers, (GLint, const GLuint *)) \
    X(HAS_FRAMEBUFFERS, void, FramebufferTexture2D, (GLenum, GLenum, GLenum, GLuint, GLint)) \
    X(HAS_FRAMEBUFFERS, void, GenFramebuffers, (GLint, GLuint *)) \
    X(HAS_FRAMEBUFFERS, void, GetFramebufferAttachmentParameteriv, (GLenum, GLenum, GLenum, GLint *)) \
    X(HAS_FRAMEBUFFERS, GLboolean, IsFramebuffer, (GLuint)) \
    X(HAS_READ_BUFFER, void, ReadBuffer, (GLenum)) \
    X(HAS_PIXEL_BUFFERS, GLboolean, UnmapBuffer, (GLenum)) \
    X(HAS_MAP, void *, MapBuffer, (GLenum, GLenum)) \
    X(HAS_MAP_RANGE, void *, MapBufferRange, (GLenum, ptrdiff_t, ptrdiff_t, GLuint)) \
    X(HAS_BUFFER_STORAGE, void, BufferStorage, (GLenum, ptrdiff_t, const void *, GLuint)) \
    X(HAS_FENCES, GLenum, ClientWaitSync, (GLsync, GLuint, uint64_t)) \
    X(HAS_FENCES, void, DeleteSync, (GLsync)) \
    X(HAS_FENCES, GLsync, FenceSync, (GLenum, GLuint)) \
    X(HAS_VERTEX_ARRAYS, void, BindVertexArray, (GLuint)) \
    X(HAS_VERTEX_ARRAYS, void, DeleteVertexArrays, (GLint, const GLuint *)) \
    X(HAS_VERTEX_ARRAYS, void, GenVertexArrays, (GLint, GLuint *)) \
    X(HAS_SAMPLERS, void, BindSampler, (GLuint, GLuint)) \
    X(HAS_SAMPLERS, void, DeleteSamplers, (GLint, const GLuint *)) \
    X(HAS_SAMPLERS, void, GenSamplers, (GLint, GLuint *)) \
    X(HAS_SAMPLERS, void, SamplerParameteri, (GLuint, GLenum, GLint)) \
    X(HAS_READ_CLAMP, void, ClampColor, (GLenum, GLenum)) \
    X(HAS_INDEXED_STATE, void, ColorMaski, (GLuint, GLboolean, GLboolean, GLboolean, GLboolean)) \
    X(HAS_INDEXED_STATE, void, Disablei, (GLenum, GLuint)) \
    X(HAS_INDEXED_STATE, void, Enablei, (GLenum, GLuint)) \
    X(HAS_VIEWPORT_ARRAY, void, ViewportIndexedfv, (GLuint, const float *)) \
    X(HAS_QUERIES, void, GetQueryiv, (GLenum, GLenum, GLint *)) \
    X(HAS_SUBROUTINES, void, GetProgramStageiv, (GLuint, GLenum, GLenum, GLint *)) \
    X(HAS_BLIT, void, BlitFramebuffer, (GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLuint, GLenum)) \
    X(HAS_COMPUTE, void, BindBufferBase, (GLenum, GLuint, GLuint)) \
    X(HAS_COMPUTE, void, BindBufferRange, (GLenum, GLuint, GLuint, ptrdiff_t, ptrdiff_t)) \
    X(HAS_COMPUTE, void, DispatchCompute, (GLuint, GLuint, GLuint)) \
    X(HAS_COMPUTE, void, GetInteger64i_v, (GLenum, GLuint, int64_t *)) \
    X(HAS_COMPUTE, void, GetIntegeri_v, (GLenum, GLuint, GLint *)) \
    X(HAS_COMPUTE, void, MemoryBarrier, (GLuint)) \
    X(HAS_COMPUTE, void, TexStorage2D, (GLenum, GLint, GLenum, GLint, GLint)) \
    X(HAS_COMPUTE, void, Uniform4uiv, (GLint, GLint, const GLuint *))
/* clang-format on */

typedef struct gl_api {
    uint32_t features;
    uint32_t version; /* 33 for 3.3 */
    uint32_t vendor_id;
    bool software;
    uint32_t largest_texture, attribute_stack_size;
    /* The last of each, which are the least likely to hold an object that another context has deleted. Such a one
     * could not be bound again. */
    GLuint texture_unit, storage_binding;
    char renderer[128];
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GL_MEMBER(feature, result, name, parameters) result(GL_CALL *name) parameters;
    GL_FUNCTIONS(GL_MEMBER)
#undef GL_MEMBER
} gl_api;

/* From the current context. */
bool gl_api_load(gl_api *gl, crashcam_gl_loader loader, problem *why);

/* Whether it has all of them. */
static inline bool gl_has(const gl_api *gl, uint32_t features)
{
    return (gl->features & features) == features;
}

/* Whether its version is at least the first, or for GLES the second. 0 stands for no version at all. */
bool gl_at_least(const gl_api *gl, uint32_t desktop_version, uint32_t es_version);

/* Zero from a context that is lost. */
GLint gl_integer(const gl_api *gl, GLenum name);

#endif
