/* Compiles convert.hlsl with d3dcompiler_47.dll, which is part of Windows. */
#include "capture/d3d/shaders.h"

#include "capture/d3d/com.h"
#include "embedded/d3d_shader_source.h"
#include "os/os.h"

#include <d3dcompiler.h>
#include <stdlib.h>
#include <string.h>

static void blank_out(char *text, const char *opening, const char *closing)
{
    for (char *end; (text = strstr(text, opening)) && (end = strstr(text, closing));) {
        memset(text, ' ', (size_t)(end - text) + strlen(closing));
    }
}

/* Wine 8's compiler copies bits of comments, and of an include that it skips, to the game's standard output. */
static const char *bare_source(void)
{
    static char source[sizeof d3d_shader_source];
    memcpy(source, d3d_shader_source, sizeof source);
    blank_out(source, "/*", "*/");
    blank_out(source, "#include", ">");
    return source;
}

static bool compile(pD3DCompile compiler, d3d_shader shader, d3d_bytecode *out, problem *why)
{
    static const char *const switches[D3D_SHADERS] = {[D3D_SHADER_SHRINK] = "SHRINK",
                                                      [D3D_SHADER_FROM_SRGB] = "FROM_SRGB",
                                                      [D3D_SHADER_FROM_SCRGB] = "FROM_SCRGB",
                                                      [D3D_SHADER_FROM_PQ] = "FROM_PQ",
                                                      [D3D_SHADER_LUMA] = "LUMA",
                                                      [D3D_SHADER_CHROMA] = "CHROMA",
                                                      [D3D_SHADER_TRIANGLE] = "TRIANGLE"};
    const D3D_SHADER_MACRO macros[] = {{switches[shader], "1"}, {NULL, NULL}};
    ID3DBlob *code = NULL;
    ID3DBlob *errors = NULL;
    HRESULT result = compiler(bare_source(), sizeof d3d_shader_source - 1, "crashcam", macros, NULL, "main",
                              shader == D3D_SHADER_TRIANGLE ? "vs_4_0" : "ps_4_0", D3DCOMPILE_OPTIMIZATION_LEVEL3,
                              0, &code, &errors);
    /* A copy, because the blob would keep the compiler loaded. */
    size_t size = SUCCEEDED(result) ? ID3D10Blob_GetBufferSize(code) : 0;
    void *data = size ? malloc(size) : NULL;
    if (data) {
        *out = (d3d_bytecode){memcpy(data, ID3D10Blob_GetBufferPointer(code), size), size};
    } else {
        problem_set(why, "the shader %s did not compile (0x%08lx): %.*s", switches[shader], (unsigned long)result,
                    errors ? (int)ID3D10Blob_GetBufferSize(errors) : 0,
                    errors ? (const char *)ID3D10Blob_GetBufferPointer(errors) : "");
    }
    com_release(code);
    com_release(errors);
    return data != NULL;
}

static d3d_bytecode shaders[D3D_SHADERS];

static BOOL CALLBACK compile_all(INIT_ONCE *once, void *why, void **unused)
{
    (void)once;
    (void)unused;
    void *library = os_library_open("d3dcompiler_47.dll");
    pD3DCompile compiler = library ? (pD3DCompile)os_library_function(library, "D3DCompile") : NULL;
    bool compiled = compiler != NULL;
    if (!compiler) {
        problem_set_os(why, "cannot load d3dcompiler_47.dll");
    }
    for (int shader = 0; compiled && shader < D3D_SHADERS; shader++) {
        compiled = shaders[shader].data || compile(compiler, shader, &shaders[shader], why);
    }
    os_library_close(library);
    return compiled;
}

const d3d_bytecode *d3d_shaders(problem *why)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    return InitOnceExecuteOnce(&once, compile_all, why, NULL) ? shaders : NULL;
}
