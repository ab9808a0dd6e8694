// A way from the engine's back buffer to the library. All of it is for the render thread.
#pragma once

#include "CoreMinimal.h"
#include "Portable/CrashcamQueue.h"

class FRHICommandListImmediate;
class FRHITexture;

DECLARE_LOG_CATEGORY_EXTERN(LogCrashcam, Log, All);

/** Flush the RHI thread before destroying one. */
class ICrashcamRoute
{
public:
	virtual ~ICrashcamRoute() = default;
	virtual void Present(FRHICommandListImmediate& RHICmdList, FRHITexture* BackBuffer, uint32 ColorSpace) = 0;
	virtual void Describe(FRHICommandListImmediate& RHICmdList, const Crashcam::FFramePrivacy& Privacy) = 0;
};

TUniquePtr<ICrashcamRoute> MakeCrashcamReadbackRoute(const Crashcam::FRecording& Recording, Crashcam::FExtent Canvas);
#if WITH_CRASHCAM_D3D11
TUniquePtr<ICrashcamRoute> MakeCrashcamD3D11Route(const Crashcam::FRecording& Recording);
#endif
