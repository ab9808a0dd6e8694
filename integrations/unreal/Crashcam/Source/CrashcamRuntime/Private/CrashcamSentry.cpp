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

bool CrashcamSentry::Follow(UEngineSubsystem* Sdk, const char* ReplayId, FCrashcamSentryLink& Link)
{
	USentrySubsystem* Subsystem = Cast<USentrySubsystem>(Sdk);
	// While it is off, the SDK also says that it needs no consent.
	if (!Subsystem || !Subsystem->IsEnabled())
	{
		Link.bLinked = false;
		return false;
	}
	if (!Link.bLinked)
	{
		const FSentryVariant Id{FString(UTF8_TO_TCHAR(ReplayId))};
		TMap<FString, FSentryVariant> Context;
		Context.Add(TEXT("replay_id"), Id);
		Subsystem->SetContext(TEXT("replay"), Context);
		Subsystem->SetAttribute(TEXT("sentry.replay_id"), Id);
		Subsystem->SetAttribute(TEXT("sentry._internal.replay_is_buffering"), FSentryVariant(true));
		// Asked once, since on a Mac the SDK logs a line each time.
		Link.bNeedsConsent = Subsystem->IsUserConsentRequired();
		Link.bLinked = true;
	}
	return !Link.bNeedsConsent || Subsystem->GetUserConsent() == EUserConsent::Given;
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

bool CrashcamSentry::Follow(UEngineSubsystem*, const char*, FCrashcamSentryLink&)
{
	return true;
}

#endif
