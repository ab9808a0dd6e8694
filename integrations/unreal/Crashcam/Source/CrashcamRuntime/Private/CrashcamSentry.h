// All that the plugin asks of Sentry's Unreal SDK. Built without it, crashcam's own settings decide.
#pragma once

#include "CoreMinimal.h"

class FSubsystemCollectionBase;
class UCrashcamSettings;
class UEngineSubsystem;

struct FCrashcamDestination
{
	FString Dsn;
	FString Release;
	FString Environment;
};

/** What one recording knows of the SDK since that last started. */
struct FCrashcamSentryLink
{
	bool bLinked = false;
	bool bNeedsConsent = false;
};

namespace CrashcamSentry
{

/** Initialises the SDK's subsystem before ours. Null without the SDK. */
UEngineSubsystem* Require(FSubsystemCollectionBase& Collection);
FCrashcamDestination GetDestination(const UCrashcamSettings& Settings);
/** Once the SDK runs, puts the replay's id on its events and logs. Returns whether it lets anything be uploaded. */
bool Follow(UEngineSubsystem* Sdk, const char* ReplayId, FCrashcamSentryLink& Link);

} // namespace CrashcamSentry
