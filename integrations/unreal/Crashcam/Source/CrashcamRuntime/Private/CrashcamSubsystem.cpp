// The game thread's side: the switches, the calls, and what each frame must hide.
#include "CrashcamSubsystem.h"

#include "Components/Widget.h"
#include "CrashcamRecording.h"
#include "CrashcamSentry.h"
#include "CrashcamSettings.h"
#include "Engine/Engine.h"
#include "Engine/GameViewportClient.h"
#include "Framework/Application/SlateApplication.h"
#include "Misc/App.h"
#include "Misc/CoreDelegates.h"
#include "Modules/ModuleManager.h"
#include "Widgets/SWidget.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, CrashcamRuntime)

namespace Crashcam
{

static const TCHAR* WhyNotToRecord()
{
#if WITH_CRASHCAM
	if (GIsEditor && !GetDefault<UCrashcamSettings>()->bRecordInEditor)
	{
		return TEXT("this is the editor; set Record In Editor, or play a standalone game");
	}
	return FApp::CanEverRender() ? nullptr : TEXT("nothing is drawn");
#else
	return TEXT("this build does not include crashcam");
#endif
}

} // namespace Crashcam

void UCrashcamSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	SentrySdk = CrashcamSentry::Require(Collection);
	const UCrashcamSettings* Settings = GetDefault<UCrashcamSettings>();
	bUploadAllowed = !Settings->bHoldUploads;
	if (Settings->bRecordAtLaunch)
	{
		StartRecording();
	}
}

void UCrashcamSubsystem::Deinitialize()
{
	StopRecording();
	Super::Deinitialize();
}

bool UCrashcamSubsystem::StartRecording()
{
	if (Recording.IsValid())
	{
		return true;
	}
	if (const TCHAR* Reason = Crashcam::WhyNotToRecord())
	{
		UE_LOG(LogCrashcam, Log, TEXT("Not recording: %s"), Reason);
		return false;
	}
	const TSharedRef<FCrashcamRecording> Started = MakeShared<FCrashcamRecording>();
	if (!Started->Start(*GetDefault<UCrashcamSettings>()))
	{
		return false;
	}
	Recording = Started;
	Recording->State.SetPaused(bPaused);
	FollowConsent();
	// The recorder runs from now, for the tags and crashes of the first load, but there may be no renderer yet.
	if (GIsRunning)
	{
		AttachToEngine();
	}
	else
	{
		FCoreDelegates::OnFEngineLoopInitComplete.AddUObject(this, &UCrashcamSubsystem::AttachToEngine);
	}
	return true;
}

void UCrashcamSubsystem::AttachToEngine()
{
	if (Recording->Attach(*GetDefault<UCrashcamSettings>()))
	{
		FSlateApplication::Get().OnPostTick().AddUObject(this, &UCrashcamSubsystem::OnSlateTicked);
	}
}

void UCrashcamSubsystem::StopRecording()
{
	if (Recording.IsValid())
	{
		FCoreDelegates::OnFEngineLoopInitComplete.RemoveAll(this);
		if (FSlateApplication::IsInitialized())
		{
			FSlateApplication::Get().OnPostTick().RemoveAll(this);
		}
		Recording->Stop();
		Recording.Reset();
	}
}

void UCrashcamSubsystem::Mark(const FString& Category, const FString& Text)
{
	if (Recording.IsValid())
	{
		Recording->State.Library.mark(Recording->State.Cam, TCHAR_TO_UTF8(*Category), TCHAR_TO_UTF8(*Text));
	}
}

void UCrashcamSubsystem::SetTag(const FString& Key, const FString& Value)
{
	if (Recording.IsValid())
	{
		const Crashcam::FRecording& State = Recording->State;
		const FTCHARToUTF8 Utf8Value(*Value);
		const crashcam_result Result =
			State.Library.set_tag(State.Cam, TCHAR_TO_UTF8(*Key), Value.IsEmpty() ? nullptr : Utf8Value.Get());
		UE_CLOG(Result != CRASHCAM_OK, LogCrashcam, Warning, TEXT("The tag %s was not set: %s"), *Key,
			UTF8_TO_TCHAR(State.Library.result_string(Result)));
	}
}

void UCrashcamSubsystem::MaskWidget(UWidget* Widget)
{
	UnmaskWidget(Widget);
	if (Widget)
	{
		MaskedWidgets.Add({Widget, Widget->GetCachedWidget()});
	}
}

void UCrashcamSubsystem::UnmaskWidget(UWidget* Widget)
{
	MaskedWidgets.RemoveAll([Widget](const FMaskedWidget& Masked)
		{ return Masked.Object.IsValid() ? Masked.Object.Get() == Widget : !Masked.Drawn.IsValid(); });
}

void UCrashcamSubsystem::SetPaused(bool bInPaused)
{
	bPaused = bInPaused;
	if (Recording.IsValid())
	{
		Recording->State.SetPaused(bPaused);
	}
}

void UCrashcamSubsystem::Discard()
{
	if (Recording.IsValid())
	{
		Recording->State.Discard();
	}
}

void UCrashcamSubsystem::SaveReport()
{
	if (Recording.IsValid())
	{
		Recording->State.Library.save(Recording->State.Cam, 0, nullptr, 0);
	}
}

bool UCrashcamSubsystem::ReportBug(const FString& Title, const FString& Description)
{
	if (!Recording.IsValid())
	{
		return false;
	}
	const Crashcam::FRecording& State = Recording->State;
	const FTCHARToUTF8 Utf8Title(*Title), Utf8Description(*Description);
	crashcam_words Words = {};
	Words.struct_size = sizeof(Words);
	Words.title = Utf8Title.Get();
	Words.description = Utf8Description.Get();
	const crashcam_result Result = State.Library.save_with_words(State.Cam, &Words, 0, nullptr, 0);
	UE_CLOG(Result != CRASHCAM_OK, LogCrashcam, Warning, TEXT("The bug was not reported: %s"),
		UTF8_TO_TCHAR(State.Library.result_string(Result)));
	return Result == CRASHCAM_OK;
}

void UCrashcamSubsystem::HoldCrashReport()
{
	FCrashcamRecording::Hold();
}

void UCrashcamSubsystem::SetUploadAllowed(bool bAllowed)
{
	FCrashcamRecording::EndHold();
	bUploadAllowed = bAllowed;
	if (Recording.IsValid())
	{
		FollowConsent();
	}
}

void UCrashcamSubsystem::FollowConsent()
{
	const char* Id = Recording->State.Library.id(Recording->State.Cam);
	const bool bSdkAllows = CrashcamSentry::Follow(SentrySdk.Get(), Id, Recording->SentryLink);
	Recording->SetUploadAllowed(bUploadAllowed && bSdkAllows);
}

void UCrashcamSubsystem::OnSlateTicked(float)
{
	Crashcam::FFramePrivacy Privacy;
	Privacy.Epoch = Recording->State.Epoch;
	Privacy.bPaused = bPaused;
	for (FMaskedWidget& Masked : MaskedWidgets)
	{
		if (const UWidget* Object = Masked.Object.Get())
		{
			Masked.Drawn = Object->GetCachedWidget();
		}
		if (const TSharedPtr<SWidget> Drawn = Masked.Drawn.Pin())
		{
			// Paint space is the back buffer's pixels, with the DPI scale and every render transform applied.
			const FSlateRect Box = Drawn->GetPaintSpaceGeometry().GetRenderBoundingRect();
			Privacy.Masks.Add(Box.Left, Box.Top, Box.Right, Box.Bottom);
		}
	}
	Recording->Describe(GEngine->GameViewport, Privacy);

	// A minimised game ticks and presents nothing.
	Recording->State.Library.heartbeat(Recording->State.Cam);
	// The SDK tells nobody when it starts, or when consent changes.
	FollowConsent();
}
