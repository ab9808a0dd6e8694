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
#include "Modules/ModuleManager.h"
#include "Widgets/SWindow.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, Crashcam)

namespace Crashcam
{

static const TCHAR* WhyNotToRecord()
{
#if WITH_CRASHCAM
	if (GIsEditor)
	{
		return TEXT("this is the editor; play a standalone game");
	}
	return FApp::CanEverRender() && FSlateApplication::IsInitialized() ? nullptr : TEXT("nothing is drawn");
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
	bLinkedToSentry = false;
	FollowConsent();
	FSlateApplication::Get().OnPostTick().AddUObject(this, &UCrashcamSubsystem::OnSlateTicked);
	return true;
}

void UCrashcamSubsystem::StopRecording()
{
	if (Recording.IsValid())
	{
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

void UCrashcamSubsystem::SetUploadAllowed(bool bAllowed)
{
	bUploadAllowed = bAllowed;
	if (Recording.IsValid())
	{
		FollowConsent();
	}
}

void UCrashcamSubsystem::FollowConsent()
{
	const Crashcam::FRecording& State = Recording->State;
	const bool bSdkAllows = CrashcamSentry::Follow(SentrySdk.Get(), State.Library.id(State.Cam), bLinkedToSentry);
	State.Library.set_upload_allowed(State.Cam, bUploadAllowed && bSdkAllows);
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
	Recording->Describe(GEngine->GameViewport ? GEngine->GameViewport->GetWindow().Get() : nullptr, Privacy);

	// A minimised game ticks and presents nothing.
	Recording->State.Library.heartbeat(Recording->State.Cam);
	// The SDK tells nobody when it starts, or when consent changes.
	FollowConsent();
}
