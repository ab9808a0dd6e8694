/* The reason that `run` gives for a Vulkan game without frames. Wine calls every process elevated, so the token's
 * answer is faked. */
#include "launch/windows/hooks.h"
#include "windows/com_check.h"

extern any_method __imp_GetTokenInformation;
static any_method real;
static DWORD level;

static BOOL WINAPI give_level(HANDLE token, TOKEN_INFORMATION_CLASS kind, void *answer, DWORD room, DWORD *size)
{
    typedef BOOL(WINAPI * getter)(HANDLE, TOKEN_INFORMATION_CLASS, void *, DWORD, DWORD *);
    CHECK(kind == TokenIntegrityLevel && ((getter)real)(token, kind, answer, room, size));
    *GetSidSubAuthority(((TOKEN_MANDATORY_LABEL *)answer)->Label.Sid, 0) = level;
    return TRUE;
}

static bool blames_elevation(DWORD integrity)
{
    static hooks h;
    h = (hooks){0};
    level = integrity;
    hooks_inspect(&h, GetCurrentProcess());
    return strstr(h.suspicion.text, "administrator") != NULL;
}

static void only_an_elevated_vulkan_game_without_the_layer_is_told_so(void)
{
    CHECK(LoadLibraryW(L"crashcam_dxgi_hook.dll"));
    real = swap_method(&__imp_GetTokenInformation, (any_method)give_level);
    CHECK(!blames_elevation(SECURITY_MANDATORY_HIGH_RID));
    CHECK(LoadLibraryW(L"vulkan-1.dll"));
    CHECK(blames_elevation(SECURITY_MANDATORY_HIGH_RID) && !blames_elevation(SECURITY_MANDATORY_MEDIUM_RID));
    CHECK(LoadLibraryW(L"crashcam_layer.dll"));
    CHECK(!blames_elevation(SECURITY_MANDATORY_HIGH_RID));
}

int main(void)
{
    RUN(only_an_elevated_vulkan_game_without_the_layer_is_told_so);
    return 0;
}
