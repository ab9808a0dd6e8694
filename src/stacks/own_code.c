/* Tells the game's own frames from those that every crash has, and gives a function's name in its short form. */
#include "stacks/own_code.h"

#include "os/text.h"

#include <string.h>

/* In both lists a last '*' stands for any rest. Modules are in lower case. */
/* clang-format off */
static const char *const foreign_modules[] = {
    "libc.so*", "libc-2.*", "libm.so*", "libm-2.*", "libpthread*", "libdl.so*", "libdl-2.*", "librt.so*",
    "ld-linux*", "ld-2.*", "ld-musl*", "linux-vdso*", "libstdc++*", "libgcc_s*", "libc++*", "libunwind*",
    "libasan*", "libtsan*", "libubsan*", "liblsan*", "libclang_rt*", "clang_rt*",
    "libcrashcam*", "crashcam.dll", "crashcam_*", "libsentry.so*", "sentry.dll",
    "ntdll.dll", "kernel32.dll", "kernelbase.dll", "user32.dll", "win32u.dll", "ucrtbase*", "msvcrt.dll",
    "msvcp*", "vcruntime*", "libwinpthread*",
    /* Drivers, which are not the same on two machines. */
    "libgl.so*", "libglx*", "libegl*", "libglesv*", "libgldispatch*", "libglapi*", "libgallium*", "libllvm*",
    "libvulkan*", "libvklayer*", "libnvidia*", "libdrm*", "amdvlk*", "libx11*", "libxcb*", "libwayland*",
    "swrast_dri.so", "radeonsi_dri.so", "iris_dri.so", "crocus_dri.so", "nouveau_dri.so", "zink_dri.so",
    "d3d11.dll", "d3d12.dll", "d3d12core.dll", "dxgi.dll", "opengl32.dll", "vulkan-1.dll", "nvwgf2um*",
    "nvoglv*", "amdxc*", "amdxx*", "atidxx*", "atio6axx*", "igd1*", "igvk*"};

/* For when they are linked into the game, or inlined into it. */
static const char *const foreign_functions[] = {
    "abort", "raise", "gsignal", "kill", "tgkill", "pthread_kill", "syscall", "_start", "clone", "clone3",
    "start_thread", "malloc", "calloc", "realloc", "free", "cfree", "malloc_printerr", "malloc_consolidate",
    "unlink_chunk*", "munmap_chunk", "sysmalloc", "_int_*", "memcpy", "memmove", "memset", "memcmp", "strlen",
    "strcpy", "strncpy", "strcat", "strcmp", "sprintf", "snprintf", "operator new*", "operator delete*",
    "__GI_*", "__libc_*", "__pthread_*", "__assert*", "_assert", "_wassert", "__stack_chk_fail*", "__fortify_fail",
    "__chk_fail", "__mem*", "__str*", "__lll_*", "__futex_*", "__clone*", "__restore*", "__kernel_*",
    "std::*", "__gnu_cxx::*", "__gthread*", "__cxxabiv1::*", "__cxa_*", "__gxx_personality*", "_Unwind_*",
    "__clang_call_terminate", "_CxxThrowException", "terminate", "_invoke_watson", "_invalid_parameter*",
    "__chkstk*", "___chkstk*", "__report_gsfailure", "_ZNSt*", "_ZNKSt*", "_ZN9__gnu_cxx*", "__std_terminate",
    "__scrt_*", "__acrt_*", "_purecall", "_GCC_specific_handler", "_gnu_exception_handler",
    "__asan*", "__tsan*", "__ubsan*", "__msan*", "__lsan*", "__sanitizer*", "__interceptor_*", "___interceptor_*",
    "crashcam_*", "google_breakpad::*", "crashpad::*", "sentry__*"};
/* clang-format on */

static bool is_listed(const char *name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(list[i], "*");
        if (strncmp(name, list[i], length) == 0 && (list[i][length] || !name[length])) {
            return true;
        }
    }
    return false;
}

bool is_own_code(const char *module, const char *short_name)
{
    char lower[64];
    text_copy(lower, sizeof lower, module);
    for (char *c = lower; *c; c++) {
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    }
    return !is_listed(lower, foreign_modules, COUNT_OF(foreign_modules)) &&
           !is_listed(short_name, foreign_functions, COUNT_OF(foreign_functions));
}

bool is_own_script(const char *function)
{
    return !text_starts_with(function, "System.");
}

/* Just past the bracket that closes the one at `text`, or the end. */
static const char *after_brackets(const char *text)
{
    char opening = *text;
    char closing = (char)(opening == '<' ? '>' : opening == '(' ? ')' : opening == '[' ? ']' : '}');
    size_t depth = 0;
    do {
        depth += (size_t)(*text == opening) - (size_t)(*text == closing);
        text++;
    } while (*text && depth > 0);
    return text;
}

/* How much of `text`, which starts with "operator", names the operator. Its brackets open nothing. */
static size_t operator_length(const char *text)
{
    size_t word = strlen("operator");
    if (text_starts_with(text + word, "()")) {
        return word + 2;
    }
    return word + (text[word] == ' ' ? strcspn(text + word, "(<") : strspn(text + word, "<>=!+-*/%&|^~,[]"));
}

/* The length of "{lambda(int)#1}::" or "'lambda'(int)::" at `text`, else 0. No two demanglers agree on these. */
static size_t lambda_length(const char *text)
{
    const char *parameters = text_starts_with(text, "'lambda") ? strchr(text, '(') : NULL;
    const char *end = parameters ? after_brackets(parameters) : *text == '{' ? after_brackets(text) : text;
    return end > text && text_starts_with(end, "::") ? (size_t)(end - text) + 2 : 0;
}

void function_short_name(const char *function, char *out, size_t size)
{
    static const char anonymous[] = "(anonymous namespace)::";
    size_t length = 0;
    for (const char *c = function; *c;) {
        size_t kept = 0;
        if (text_starts_with(c, anonymous)) {
            c += strlen(anonymous);
        } else if (text_starts_with(c, "operator")) {
            kept = operator_length(c);
        } else if (lambda_length(c)) {
            c += lambda_length(c);
        } else if (*c == '(') {
            /* The parameters end the name, unless something is declared inside this function. */
            c = after_brackets(c);
            c += text_starts_with(c, " const::") ? strlen(" const") : 0;
            c += text_starts_with(c, "::") || text_starts_with(function, "decltype") ? 0 : strlen(c);
        } else if (*c == '<' || *c == '[') {
            c = after_brackets(c);
        } else if (*c == ' ') {
            /* What came before was the return type. */
            c++;
            length = *c && !strchr("<[", *c) ? 0 : length;
        } else {
            kept = 1;
        }
        for (; kept > 0; kept--, c++) {
            if (length + 1 < size) {
                out[length++] = *c;
            }
        }
    }
    out[length] = '\0';
    if (length == 0) {
        text_copy(out, size, function);
    }
}
