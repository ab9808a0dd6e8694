/* A stand-in for Sentry's Unreal SDK, which prints what it is told and asked.
 * Sentry: SentryModule.h SentrySettings.h SentrySubsystem.h */
#pragma once

#include "objects.h"

struct FSentryVariant {
    FSentryVariant(bool value) : text(value ? u"true" : u"false")
    {
    }
    FSentryVariant(const FString &value) : text(value)
    {
    }
    FString text;
};

enum class EUserConsent : uint8 { Unknown, Revoked, Given };

struct USentrySettings : UObject {
    FString GetEffectiveDsn() const
    {
        return dsn;
    }
    FString GetEffectiveRelease() const
    {
        return u"caves@2";
    }
    FString GetEffectiveEnvironment() const
    {
        return u"test";
    }
    FString dsn;
};

struct FSentryModule {
    static FSentryModule &Get()
    {
        return *GetMutableDefault<FSentryModule>();
    }
    USentrySettings *GetSettings() const
    {
        return GetMutableDefault<USentrySettings>();
    }
};

struct USentrySubsystem : UEngineSubsystem {
    bool IsEnabled() const
    {
        return true;
    }
    void SetContext(const FString &key, const TMap<FString, FSentryVariant> &values)
    {
        printf("context %s %s\n", TCHAR_TO_UTF8(*key), TCHAR_TO_UTF8(*values.Find(u"replay_id")->text));
    }
    void SetAttribute(const FString &key, const FSentryVariant &value)
    {
        printf("attribute %s %s\n", TCHAR_TO_UTF8(*key), TCHAR_TO_UTF8(*value.text));
    }
    bool IsUserConsentRequired() const
    {
        puts("asked whether consent is required");
        return true;
    }
    EUserConsent GetUserConsent() const
    {
        return consent;
    }
    EUserConsent consent = EUserConsent::Given;
};
