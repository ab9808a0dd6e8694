// Loads the library, turns the settings into its options, and passes the game window's presents to a route.
#include "CrashcamRecording.h"

#include "CrashcamInput.h"
#include "CrashcamSettings.h"
#include "CrashcamSound.h"
#include "DynamicRHI.h"
#include "Engine/GameViewportClient.h"
#include "Engine/World.h"
#include "Framework/Application/SlateApplication.h"
#include "HAL/PlatformProcess.h"
#include "HDRHelper.h"
#include "Interfaces/IPluginManager.h"
#include "Misc/App.h"
#include "Misc/CoreDelegates.h"
#include "Misc/Paths.h"
#include "RHICommandList.h"
#include "Rendering/SlateRenderer.h"
#include "RenderingThread.h"
#include "Widgets/SWindow.h"

#if !UE_VERSION_OLDER_THAN(5, 8, 0)
#include "Slate/SlateViewportProvider.h"
#endif

#if PLATFORM_LINUX || PLATFORM_MAC
#include <sys/stat.h>
#endif

DEFINE_LOG_CATEGORY(LogCrashcam);

namespace Crashcam
{

#if PLATFORM_WINDOWS
static const TCHAR* const LibraryFile = TEXT("Win64/bin/crashcam.dll");
static const TCHAR* const RecorderFile = TEXT("Win64/bin/crashcam.exe");
#elif PLATFORM_MAC
static const TCHAR* const LibraryFile = TEXT("Mac/lib/libcrashcam.dylib");
static const TCHAR* const RecorderFile = TEXT("Mac/bin/crashcam");
#else
static const TCHAR* const LibraryFile = TEXT("Linux/lib/libcrashcam.so");
static const TCHAR* const RecorderFile = TEXT("Linux/bin/crashcam");
#endif

// For a crash handler, which cannot look a subsystem up.
static std::atomic<decltype(FLibrary::set_upload_allowed)> AllowUploads{nullptr};
static std::atomic<crashcam*> RunningCam{nullptr};
static std::atomic<bool> bHeld{false};

static FString StagedPath(const TCHAR* File)
{
	const FString Plugin = IPluginManager::Get().FindPlugin(TEXT("Crashcam"))->GetBaseDir();
	return FPaths::ConvertRelativePathToFull(Plugin / TEXT("ThirdParty") / File);
}

/** A zip file, and some version control, loses the permission. If this fails, the start says so. */
static void MakeExecutable([[maybe_unused]] const char* Path)
{
#if PLATFORM_LINUX || PLATFORM_MAC
	struct stat File;
	if (stat(Path, &File) == 0 && !(File.st_mode & S_IXUSR))
	{
		chmod(Path, File.st_mode | S_IXUSR | S_IXGRP | S_IXOTH);
	}
#endif
}

static void LogFromLibrary(void*, uint32_t Level, const char* Message)
{
	UE_CLOG(Level != CRASHCAM_LOG_INFO, LogCrashcam, Warning, TEXT("%s"), UTF8_TO_TCHAR(Message));
	UE_CLOG(Level == CRASHCAM_LOG_INFO, LogCrashcam, Log, TEXT("%s"), UTF8_TO_TCHAR(Message));
}

static uint32 ColorSpaceOf(EPixelFormat Format)
{
	if (Format == PF_FloatRGBA)
	{
		return CRASHCAM_COLOR_SPACE_SCRGB;
	}
	// The engine's ordinary back buffer has 10 bits too.
	return Format == PF_A2B10G10R10 && IsHDREnabled() ? CRASHCAM_COLOR_SPACE_PQ : CRASHCAM_COLOR_SPACE_SRGB;
}

static TUniquePtr<ICrashcamRoute> MakeRoute(const FRecording& Recording, FExtent Canvas)
{
#if WITH_CRASHCAM_D3D11
	if (RHIGetInterfaceType() == ERHIInterfaceType::D3D11)
	{
		return MakeCrashcamD3D11Route(Recording);
	}
#endif
	return MakeCrashcamReadbackRoute(Recording, Canvas);
}

/** The library would take 0 for its default, which the readback cannot know. */
static FExtent CanvasOf(const UCrashcamSettings& Settings)
{
	return {static_cast<uint32>(FMath::Max(Settings.Width, 1)), static_cast<uint32>(FMath::Max(Settings.Height, 1))};
}

} // namespace Crashcam

bool FCrashcamRecording::Start(const UCrashcamSettings& Settings)
{
	if (!OpenLibrary() || !StartRecorder(Settings))
	{
		return false;
	}
	FCoreDelegates::OnHandleSystemError.AddSP(this, &FCrashcamRecording::OnSystemError);
	Crashcam::AllowUploads = State.Library.set_upload_allowed;
	Crashcam::RunningCam = State.Cam;
	return true;
}

bool FCrashcamRecording::Attach(const UCrashcamSettings& Settings)
{
	FSlateRenderer* Renderer = FSlateApplication::IsInitialized() ? FSlateApplication::Get().GetRenderer() : nullptr;
	if (!Renderer)
	{
		UE_LOG(LogCrashcam, Warning, TEXT("No pictures: Slate has no renderer"));
		return false;
	}
	if (Settings.bRecordSound)
	{
		Sound = MakeShared<FCrashcamSound>(State);
	}
	if (Settings.bRecordInput)
	{
		Input = MakeShared<FCrashcamInput>(State);
		Input->Start(Settings.InputKeys);
	}

	// The delegate is changed on the thread that fires it, because a loading screen may be presenting now.
	ENQUEUE_RENDER_COMMAND(CrashcamStart)
	(
		[Self = AsShared(), Renderer, Canvas = Crashcam::CanvasOf(Settings)](FRHICommandListImmediate&)
		{
			Self->Route = Crashcam::MakeRoute(Self->State, Canvas);
			Renderer->OnBackBufferReadyToPresent().AddSP(Self, &FCrashcamRecording::OnPresent);
		});
	return true;
}

void FCrashcamRecording::Stop()
{
	FCoreDelegates::OnHandleSystemError.RemoveAll(this);
	Crashcam::RunningCam = nullptr;
	Sound.Reset();
	if (Input.IsValid())
	{
		Input->Stop();
	}
	// Slate's delegate holds this weakly, so it needs no renderer to let go.
	ENQUEUE_RENDER_COMMAND(CrashcamStop)
	(
		[this](FRHICommandListImmediate& RHICmdList)
		{
			RHICmdList.ImmediateFlush(EImmediateFlushType::FlushRHIThread);
			Route.Reset();
		});
	FlushRenderingCommands();
	State.Library.stop(State.Cam);
	State.Cam = nullptr;
}

void FCrashcamRecording::Describe(UGameViewportClient* Viewport, const Crashcam::FFramePrivacy& Privacy)
{
	const TSharedPtr<SWindow> Window = Viewport ? Viewport->GetWindow() : TSharedPtr<SWindow>();
	UWorld* World = Viewport ? Viewport->GetWorld() : nullptr;
	if (Sound.IsValid())
	{
		Sound->Follow(World ? World->GetAudioDeviceRaw() : nullptr);
	}
	if (Input.IsValid())
	{
		Input->Follow(Window);
	}
	ENQUEUE_RENDER_COMMAND(CrashcamDescribe)
	(
		[this, InGameWindow = Window.Get(), Privacy](FRHICommandListImmediate& RHICmdList)
		{
			GameWindow = InGameWindow;
			Route->Describe(RHICmdList, Privacy);
		});
}

void FCrashcamRecording::SetUploadAllowed(bool bAllowed)
{
	const bool bAllowing = bAllowed && !Crashcam::bHeld;
	State.Library.set_upload_allowed(State.Cam, bAllowing);
	// Another thread may have crashed meanwhile.
	if (bAllowing && Crashcam::bHeld)
	{
		State.Library.set_upload_allowed(State.Cam, false);
	}
}

void FCrashcamRecording::Hold()
{
	Crashcam::bHeld = true;
	if (crashcam* Cam = Crashcam::RunningCam)
	{
		Crashcam::AllowUploads.load()(Cam, false);
	}
}

void FCrashcamRecording::EndHold()
{
	Crashcam::bHeld = false;
}

bool FCrashcamRecording::OpenLibrary()
{
	// It is never unloaded: the library has left an exit handler.
	const FString Path = Crashcam::StagedPath(Crashcam::LibraryFile);
	void* Handle = FPlatformProcess::GetDllHandle(*Path);
	if (!Handle)
	{
		UE_LOG(LogCrashcam, Warning, TEXT("Not recording: %s cannot be loaded"), *Path);
		return false;
	}
	const char* Missing = Crashcam::BindLibrary(State.Library,
		[Handle](const char* Name) { return FPlatformProcess::GetDllExport(Handle, UTF8_TO_TCHAR(Name)); });
	UE_CLOG(
		Missing != nullptr, LogCrashcam, Warning, TEXT("Not recording: %s lacks %s"), *Path, UTF8_TO_TCHAR(Missing));
	return Missing == nullptr;
}

bool FCrashcamRecording::StartRecorder(const UCrashcamSettings& Settings)
{
	const FCrashcamDestination Destination = CrashcamSentry::GetDestination(Settings);
	const FString DirectoryPath = FPaths::ConvertRelativePathToFull(FPaths::ProjectSavedDir() / TEXT("Crashcam"));
	// The one name that the engine copies into a crash's folder.
	const FString SnapshotPath = FPaths::ConvertRelativePathToFull(FPaths::ProjectLogDir() / TEXT("CrashVideo.avi"));
	const FString RecorderPath = Crashcam::StagedPath(Crashcam::RecorderFile);
	const FTCHARToUTF8 Directory(*DirectoryPath), Snapshot(*SnapshotPath), Recorder(*RecorderPath);
	const FTCHARToUTF8 Dsn(*Destination.Dsn), Release(*Destination.Release), Environment(*Destination.Environment);
	const FTCHARToUTF8 Encoder(*Settings.Encoder), Program(FApp::GetProjectName());
	Crashcam::MakeExecutable(Recorder.Get());

	// A negative number becomes too large, and the library names the option.
	crashcam_options Options = {};
	Options.struct_size = sizeof(Options);
	Options.directory = Directory.Get();
	Options.window_ms = static_cast<uint32>(Settings.WindowMs);
	Options.after_ms = static_cast<uint32>(Settings.AfterMs);
	Options.fps = static_cast<uint32>(Settings.Fps);
	Options.width = Crashcam::CanvasOf(Settings).Width;
	Options.height = Crashcam::CanvasOf(Settings).Height;
	Options.bitrate_kbps = static_cast<uint32>(Settings.BitrateKbps);
	Options.encoder = Encoder.Get();
	Options.hang_ms = static_cast<uint32>(Settings.HangMs);
	Options.keep_reports = static_cast<uint32>(Settings.KeepReports);
	Options.snapshot_path = Settings.bKeepSnapshot ? Snapshot.Get() : nullptr;
	Options.snapshot_ms = static_cast<uint32>(Settings.SnapshotMs);
	Options.stacks = Settings.bRecordStacks ? 1 : 0;
	Options.hold_uploads = 1;
	Options.sentry_mode = WITH_CRASHCAM_SENTRY ? CRASHCAM_SENTRY_REPLAY_ONLY : CRASHCAM_SENTRY_EVENT_AND_REPLAY;
	Options.sentry_dsn = Dsn.Get();
	Options.release = Release.Get();
	Options.environment = Environment.Get();
	Options.program = Program.Get();
	Options.recorder_path = Recorder.Get();
	Options.log_callback = &Crashcam::LogFromLibrary;

	const crashcam_result Result = State.Library.start(&Options, &State.Cam);
	UE_CLOG(Result != CRASHCAM_OK, LogCrashcam, Warning, TEXT("Not recording: %s"),
		UTF8_TO_TCHAR(State.Library.result_string(Result)));
	return Result == CRASHCAM_OK;
}

void FCrashcamRecording::OnSystemError()
{
	// The engine ends its own process after a fatal error, which the recorder might not take for a crash. On
	// Windows this comes before the engine collects its files, so the wait brings the snapshot up to date.
	constexpr uint32 TimeoutMs = 2000;
	State.Library.report_crash(State.Cam, TimeoutMs, nullptr, 0);
}

#if UE_VERSION_OLDER_THAN(5, 8, 0)
void FCrashcamRecording::OnPresent(SWindow& Window, const FTextureRHIRef& BackBuffer)
{
#else
void FCrashcamRecording::OnPresent(SWindow& Window, ISlateViewportProvider& Provider)
{
	const FTextureRHIRef BackBuffer = Provider.GetBackBufferResource();
#endif
	if (Route.IsValid() && &Window == GameWindow && BackBuffer.IsValid())
	{
		Route->Present(FRHICommandListImmediate::Get(), BackBuffer, Crashcam::ColorSpaceOf(BackBuffer->GetFormat()));
	}
}
