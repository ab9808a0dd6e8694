// One recording: the library, and what it takes from the engine.
#pragma once

#include "CrashcamRoute.h"
#include "CrashcamSentry.h"
#include "Misc/EngineVersionComparison.h"
#include "RHIFwd.h"

#if UE_VERSION_OLDER_THAN(5, 5, 0)
#error "The crashcam plugin needs Unreal Engine 5.5 or later."
#endif

class FCrashcamInput;
class FCrashcamSound;
class ISlateViewportProvider;
class SWindow;
class UCrashcamSettings;
class UGameViewportClient;

/** Its calls are for the game thread. */
class FCrashcamRecording : public TSharedFromThis<FCrashcamRecording>
{
public:
	/** Logs the reason if it fails. Nothing is uploaded until the library is told that it may. */
	bool Start(const UCrashcamSettings& Settings);
	/** Once the engine has started, begins to take its pictures, sound and input. Logs the reason if it fails. */
	bool Attach(const UCrashcamSettings& Settings);
	/** Waits for the render thread and the recorder. */
	void Stop();
	/** After Slate has drawn a frame. The editor has no viewport between plays. */
	void Describe(UGameViewportClient* Viewport, const Crashcam::FFramePrivacy& Privacy);
	/** A hold prevails. */
	void SetUploadAllowed(bool bAllowed);

	/** Any thread, and safe in a crash. */
	static void Hold();
	static void EndHold();

	Crashcam::FRecording State;
	FCrashcamSentryLink SentryLink;

private:
	bool OpenLibrary();
	bool StartRecorder(const UCrashcamSettings& Settings);
	void OnSystemError();
#if UE_VERSION_OLDER_THAN(5, 8, 0)
	void OnPresent(SWindow& Window, const FTextureRHIRef& BackBuffer);
#else
	void OnPresent(SWindow& Window, ISlateViewportProvider& Provider);
#endif

	TSharedPtr<FCrashcamSound> Sound;
	TSharedPtr<FCrashcamInput> Input;

	// The render thread's.
	TUniquePtr<ICrashcamRoute> Route;
	const SWindow* GameWindow = nullptr; // Only compared.
};
