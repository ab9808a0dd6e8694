// The library's calls, looked up at run time: the engine links with toolchains and system libraries of its own, and
// a game must start even if the library cannot. Nothing in this folder knows the engine.
#pragma once

// The headers' no-op bodies stand in until the library is loaded.
#define CRASHCAM_DISABLED
#include "crashcam.h"
#include "crashcam_d3d11.h"
#include "crashcam_input.h"

// clang-format off
#define CRASHCAM_COMMON_CALLS(X) \
	X(start) X(stop) X(result_string) X(id) X(submit_pixels) X(wants_frame) X(heartbeat) X(set_paused) X(discard) \
	X(set_upload_allowed) X(mark) X(set_tag) X(save) X(save_with_words) X(report_crash) X(submit_audio) \
	X(submit_input) X(set_input_keys)
// clang-format on
#ifdef _WIN32
#define CRASHCAM_CALLS(X) CRASHCAM_COMMON_CALLS(X) X(d3d11_create) X(d3d11_capture) X(d3d11_flush) X(d3d11_destroy)
#else
#define CRASHCAM_CALLS(X) CRASHCAM_COMMON_CALLS(X)
#endif

namespace Crashcam
{

struct FLibrary
{
#define CRASHCAM_MEMBER(Name) decltype(&crashcam_##Name) Name;
	CRASHCAM_CALLS(CRASHCAM_MEMBER)
#undef CRASHCAM_MEMBER
};

static inline FLibrary MakeIdleLibrary()
{
#define CRASHCAM_NO_OP(Name) &crashcam_##Name,
	return {CRASHCAM_CALLS(CRASHCAM_NO_OP)};
#undef CRASHCAM_NO_OP
}

/** Takes every call from `void* Find(const char* Name)` and returns null, or takes none and names one that is missing.
 */
template <typename FindType>
const char* BindLibrary(FLibrary& Library, FindType Find)
{
	FLibrary Found;
#define CRASHCAM_BIND(Name) \
	Found.Name = reinterpret_cast<decltype(Found.Name)>(Find("crashcam_" #Name)); \
	if (!Found.Name) \
	{ \
		return "crashcam_" #Name; \
	}
	CRASHCAM_CALLS(CRASHCAM_BIND)
#undef CRASHCAM_BIND
	Library = Found;
	return nullptr;
}

} // namespace Crashcam
