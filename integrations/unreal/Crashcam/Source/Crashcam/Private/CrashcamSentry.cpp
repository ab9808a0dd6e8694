// The link to Sentry's Unreal SDK: it sends the event, and crashcam sends that event's replay.
#include "CrashcamSentry.h"

#include "CrashcamSettings.h"

#if WITH_CRASHCAM_SENTRY

#include "SentryModule.h"
#include "SentrySettings.h"
#include "SentrySubsystem.h"
#include "Subsystems/SubsystemCollection.h"

UEngineSubsystem* CrashcamSentry::Require(FSubsystemCollectionBase& Collection)
{
	return Collection.InitializeDependency<USentrySubsystem>();
}

FCrashcamDestination CrashcamSentry::GetDestination(const UCrashcamSettings&)
{
	const USentrySettings* Sdk = FSentryModule::Get().GetSettings();
	return {Sdk->GetEffectiveDsn(), Sdk->GetEffectiveRelease(), Sdk->GetEffectiveEnvironment()};
}

bool CrashcamSentry::Follow(UEngineSubsystem* Sdk, const char* ReplayId, bool& bLinked)
{
	USentrySubsystem* Subsystem = Cast<USentrySubsystem>(Sdk);
	// While it is off, the SDK also says that it needs no consent.
	if (!Subsystem || !Subsystem->IsEnabled())
	{
		bLinked = false;
		return false;
	}
	if (!bLinked)
	{
		TMap<FString, FSentryVariant> Context;
		Context.Add(TEXT("replay_id"), FSentryVariant(FString(UTF8_TO_TCHAR(ReplayId))));
		Subsystem->SetContext(TEXT("replay"), Context);
		bLinked = true;
	}
	return !Subsystem->IsUserConsentRequired() || Subsystem->GetUserConsent() == EUserConsent::Given;
}

#else

UEngineSubsystem* CrashcamSentry::Require(FSubsystemCollectionBase&)
{
	return nullptr;
}

FCrashcamDestination CrashcamSentry::GetDestination(const UCrashcamSettings& Settings)
{
	return {Settings.SentryDsn, Settings.Release, Settings.Environment};
}

bool CrashcamSentry::Follow(UEngineSubsystem*, const char*, bool&)
{
	return true;
}

#endif
