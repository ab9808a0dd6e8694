// One recording: the library, and the hook on Slate's presents.
#pragma once

#include "CrashcamRoute.h"
#include "Misc/EngineVersionComparison.h"
#include "RHIFwd.h"

#if UE_VERSION_OLDER_THAN(5, 5, 0)
#error "The crashcam plugin needs Unreal Engine 5.5 or later."
#endif

class ISlateViewportProvider;
class SWindow;
class UCrashcamSettings;

/** Its calls are for the game thread. */
class FCrashcamRecording : public TSharedFromThis<FCrashcamRecording>
{
public:
	/** Logs the reason if it fails. Nothing is uploaded until the library is told that it may. */
	bool Start(const UCrashcamSettings& Settings);
	/** Waits for the render thread and the recorder. */
	void Stop();
	/** After Slate has drawn a frame. */
	void Describe(const SWindow* InGameWindow, const Crashcam::FFramePrivacy& Privacy);

	Crashcam::FRecording State;

private:
	bool OpenLibrary();
	bool StartRecorder(const UCrashcamSettings& Settings);
	void OnSystemError();
#if UE_VERSION_OLDER_THAN(5, 8, 0)
	void OnPresent(SWindow& Window, const FTextureRHIRef& BackBuffer);
#else
	void OnPresent(SWindow& Window, ISlateViewportProvider& Provider);
#endif

	// The render thread's.
	TUniquePtr<ICrashcamRoute> Route;
	const SWindow* GameWindow = nullptr; // Only compared.
};
