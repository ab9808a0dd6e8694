// The calls for Blueprints and C++.
#pragma once

#include "CoreMinimal.h"
#include "Subsystems/EngineSubsystem.h"

#include "CrashcamSubsystem.generated.h"

class FCrashcamRecording;
class SWidget;
class UWidget;

/** For the game thread. Masks, the pause and consent may be set before a recording starts; the rest then do nothing. */
UCLASS()
class CRASHCAMRUNTIME_API UCrashcamSubsystem : public UEngineSubsystem
{
	GENERATED_BODY()

public:
	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;

	/** Returns whether a recording runs now. If not, the log says why. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	bool StartRecording();

	/** A clean end, with no report. Waits for the render thread, and up to 5 s for saves in progress. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void StopRecording();

	/** Puts a line on the report's timeline. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void Mark(const FString& Category, const FString& Text);

	/** Sets a tag of every later report. An empty value removes it. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void SetTag(const FString& Key, const FString& Value);

	/** Blacks out a widget of the game's window, wherever it moves, until it is unmasked or destroyed. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void MaskWidget(UWidget* Widget);

	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void UnmaskWidget(UWidget* Widget);

	/** No picture, sound or input is recorded during a pause. Marks still are. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void SetPaused(bool bInPaused);

	/** Wipes the footage and marks recorded so far. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void Discard();

	/** Makes a report, without waiting for it. Recording goes on. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void SaveReport();

	/** Save Report with the player's words, which go to Sentry as feedback. Returns whether it was taken. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	bool ReportBug(const FString& Title, const FString& Description);

	/** While false, nothing is sent and new reports are held. A linked Sentry SDK must allow it too. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	void SetUploadAllowed(bool bAllowed);

	/** For a before-send handler that drops a crash: nothing is sent until Set Upload Allowed, or the next launch, and
	 * the crash's report stays held even then. Any thread, and safe in a crash. */
	UFUNCTION(BlueprintCallable, Category = "Crashcam")
	static void HoldCrashReport();

private:
	void AttachToEngine();
	void OnSlateTicked(float DeltaSeconds);
	void FollowConsent();

	TSharedPtr<FCrashcamRecording> Recording;
	/** Slate's widgets are what is drawn, and can outlive the objects that made them. */
	struct FMaskedWidget
	{
		TWeakObjectPtr<UWidget> Object;
		TWeakPtr<SWidget> Drawn;
	};
	TArray<FMaskedWidget> MaskedWidgets;
	TWeakObjectPtr<UEngineSubsystem> SentrySdk;
	bool bPaused = false;
	bool bUploadAllowed = false;
};
