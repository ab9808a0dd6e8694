// Project Settings > Plugins > Crashcam. They are read when a recording starts.
#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"

#include "CrashcamSettings.generated.h"

UCLASS(Config = Engine, DefaultConfig, meta = (DisplayName = "Crashcam"))
class CRASHCAMRUNTIME_API UCrashcamSettings : public UDeveloperSettings
{
	GENERATED_BODY()

public:
	virtual FName GetCategoryName() const override
	{
		return TEXT("Plugins");
	}

	/** Ships the library and the recorder with the game. Rebuild after a change. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches")
	bool bIncludeInBuild = false;

	/** Otherwise nothing is recorded until the game calls Start Recording. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches")
	bool bRecordAtLaunch = false;

	/** Also records the window in which Play In Editor runs. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches")
	bool bRecordInEditor = false;

	/** Records the main submix, with any voice chat that is mixed into it. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches")
	bool bRecordSound = false;

	/** Puts keys, the mouse and gamepads on the report's timeline. Typing is never spelled out. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches")
	bool bRecordInput = false;

	/** The keys that make a character and may still be named. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches", meta = (EditCondition = "bRecordInput"))
	FString InputKeys = TEXT("WASD");

	/** Puts crashcam's fault handlers in front of the engine's, for every thread's stack in a report. */
	UPROPERTY(Config, EditAnywhere, Category = "Switches")
	bool bRecordStacks = false;

	/** The footage to keep. */
	UPROPERTY(Config, EditAnywhere, Category = "Clip", meta = (ClampMin = "1000", ClampMax = "600000"))
	int32 WindowMs = 10000;

	/** How much of what follows Save Report or Report Bug is in its clip. */
	UPROPERTY(Config, EditAnywhere, Category = "Clip", meta = (ClampMin = "0", ClampMax = "60000"))
	int32 AfterMs = 0;

	UPROPERTY(Config, EditAnywhere, Category = "Clip", meta = (ClampMin = "1", ClampMax = "120"))
	int32 Fps = 30;

	/** An even number. */
	UPROPERTY(Config, EditAnywhere, Category = "Clip", meta = (ClampMin = "128", ClampMax = "4096"))
	int32 Width = 1280;

	/** An even number. */
	UPROPERTY(Config, EditAnywhere, Category = "Clip", meta = (ClampMin = "128", ClampMax = "4096"))
	int32 Height = 720;

	UPROPERTY(Config, EditAnywhere, Category = "Clip", meta = (ClampMin = "100", ClampMax = "50000"))
	int32 BitrateKbps = 2000;

	/** auto, hardware, software or a libavcodec name. */
	UPROPERTY(Config, EditAnywhere, Category = "Clip")
	FString Encoder = TEXT("auto");

	/** Makes a report after this long with no frame, so allow for the longest blocking load. 0 is off. */
	UPROPERTY(Config, EditAnywhere, Category = "Reports", meta = (ClampMin = "0", ClampMax = "3600000"))
	int32 HangMs = 0;

	UPROPERTY(Config, EditAnywhere, Category = "Reports", meta = (ClampMin = "1", ClampMax = "10000"))
	int32 KeepReports = 20;

	/** Keeps a recent clip where the engine's crash reporter looks for one on Windows. That reporter then sends it. */
	UPROPERTY(Config, EditAnywhere, Category = "Reports")
	bool bKeepSnapshot = false;

	/** How often the snapshot is replaced. */
	UPROPERTY(Config, EditAnywhere, Category = "Reports", meta = (ClampMin = "100", ClampMax = "600000"))
	int32 SnapshotMs = 1000;

	/** Sends nothing until the game calls Set Upload Allowed. */
	UPROPERTY(Config, EditAnywhere, Category = "Sentry")
	bool bHoldUploads = false;

	/** Sends the clip as the replay of the Sentry SDK's event, with its DSN and consent. Rebuild after a change. */
	UPROPERTY(Config, EditAnywhere, Category = "Sentry")
	bool bLinkToSentry = false;

	/** Without one, crashcam sends nothing. */
	UPROPERTY(Config, EditAnywhere, Category = "Sentry", meta = (EditCondition = "!bLinkToSentry"))
	FString SentryDsn;

	UPROPERTY(Config, EditAnywhere, Category = "Sentry", meta = (EditCondition = "!bLinkToSentry"))
	FString Release;

	UPROPERTY(Config, EditAnywhere, Category = "Sentry", meta = (EditCondition = "!bLinkToSentry"))
	FString Environment;
};
