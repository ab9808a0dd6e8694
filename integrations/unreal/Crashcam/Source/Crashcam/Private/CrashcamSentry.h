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

namespace CrashcamSentry
{

/** Initialises the SDK's subsystem before ours. Null without the SDK. */
UEngineSubsystem* Require(FSubsystemCollectionBase& Collection);
FCrashcamDestination GetDestination(const UCrashcamSettings& Settings);
/** Once the SDK runs, puts the replay's id on its events. Returns whether it lets anything be uploaded. */
bool Follow(UEngineSubsystem* Sdk, const char* ReplayId, bool& bLinked);

} // namespace CrashcamSentry
