/* A stand-in for Unreal's objects, its world and its mixer.
 * DeveloperSettings: Engine/DeveloperSettings.h
 * Engine: Engine/Engine.h Engine/GameViewportClient.h Engine/World.h
 * Engine: Subsystems/EngineSubsystem.h Subsystems/SubsystemCollection.h
 * Engine: AudioDevice.h AudioDeviceManager.h ISubmixBufferListener.h
 * UMG: Components/Widget.h */
#pragma once

#include "core.h"

/* The engine's header tool reads these, and writes the real GENERATED_BODY, which also names Super. */
#define UCLASS(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY()

class SWidget;
class SWindow;

struct UObject {
    virtual ~UObject() = default;
};

template <typename T> T *GetMutableDefault()
{
    static T object;
    return &object;
}

template <typename T> const T *GetDefault()
{
    return GetMutableDefault<T>();
}
template <typename T> T *Cast(UObject *object)
{
    return static_cast<T *>(object);
}

template <typename T> struct TWeakObjectPtr {
    TWeakObjectPtr(T *given = nullptr) : object(given)
    {
    }
    T *Get() const
    {
        return object;
    }
    bool IsValid() const
    {
        return object != nullptr;
    }
    T *object;
};

class UDeveloperSettings : public UObject
{
  public:
    virtual FName GetCategoryName() const
    {
        return {};
    }
};

class FSubsystemCollectionBase
{
  public:
    template <typename T> T *InitializeDependency()
    {
        return GetMutableDefault<T>();
    }
};

class UEngineSubsystem : public UObject
{
  public:
    using Super = UEngineSubsystem;
    virtual void Initialize(FSubsystemCollectionBase &)
    {
    }
    virtual void Deinitialize()
    {
    }
};

class UWidget : public UObject
{
  public:
    TSharedPtr<SWidget> GetCachedWidget() const
    {
        return drawn;
    }
    TSharedPtr<SWidget> drawn;
};

class USoundSubmix : public UObject
{
};

class ISubmixBufferListener
{
  public:
    virtual ~ISubmixBufferListener() = default;
    virtual void OnNewSubmixBuffer(const USoundSubmix *, float *, int32, int32, const int32, double) = 0;
    virtual const FString &GetListenerName() const = 0;
};

/* It never lets a listener go, which the engine does only after a while. */
class FAudioDevice
{
  public:
    USoundSubmix &GetMainSubmixObject() const
    {
        return *GetMutableDefault<USoundSubmix>();
    }
    void RegisterSubmixBufferListener(TSharedRef<ISubmixBufferListener> listener, USoundSubmix &)
    {
        listeners.push_back(listener);
    }
    void UnregisterSubmixBufferListener(TSharedRef<ISubmixBufferListener>, USoundSubmix &)
    {
        puts("unheard");
    }
    uint32 DeviceID = 1;
    std::vector<TSharedRef<ISubmixBufferListener>> listeners;
};

struct FAudioDeviceManager {
    static FAudioDeviceManager *Get()
    {
        return GetMutableDefault<FAudioDeviceManager>();
    }
    FAudioDevice *GetAudioDeviceRaw(uint32)
    {
        return GetMutableDefault<FAudioDevice>();
    }
};

class UWorld : public UObject
{
  public:
    FAudioDevice *GetAudioDeviceRaw() const
    {
        return GetMutableDefault<FAudioDevice>();
    }
};

class UGameViewportClient : public UObject
{
  public:
    TSharedPtr<SWindow> GetWindow()
    {
        return window;
    }
    UWorld *GetWorld() const
    {
        return GetMutableDefault<UWorld>();
    }
    TSharedPtr<SWindow> window;
};

struct UEngine : UObject {
    UGameViewportClient *GameViewport = nullptr;
};

inline UEngine *GEngine = GetMutableDefault<UEngine>();
