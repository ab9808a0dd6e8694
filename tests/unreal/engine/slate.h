/* A stand-in for Slate: windows, widgets and input.
 * InputCore: InputCoreTypes.h
 * Slate: Framework/Application/IInputProcessor.h Framework/Application/SlateApplication.h
 * SlateCore: Input/Events.h Rendering/SlateRenderer.h Widgets/SWidget.h Widgets/SWindow.h
 * Engine: Slate/SlateViewportProvider.h */
#pragma once

#include "rendering.h"

struct FSlateRect {
    float Left, Top, Right, Bottom;
};

struct FGeometry {
    FSlateRect GetRenderBoundingRect() const
    {
        return box;
    }
    FSlateRect box;
};

class SWidget
{
  public:
    const FGeometry &GetPaintSpaceGeometry() const
    {
        return geometry;
    }
    FName GetType() const
    {
        return type;
    }
    FGeometry geometry = {};
    FName type;
};

class SWindow : public SWidget
{
  public:
    bool IsActive() const
    {
        return active;
    }
    FSlateRect GetRectInScreen() const
    {
        return geometry.box;
    }
    bool active = true;
};

class ISlateViewportProvider
{
  public:
    virtual FRHITexture *GetBackBufferResource() const = 0;
};

class FSlateRenderer
{
  public:
    auto &OnBackBufferReadyToPresent()
    {
        return presenting;
    }
#if UE_VERSION_OLDER_THAN(5, 8, 0)
    TMulticastDelegate<SWindow &, const FTextureRHIRef &> presenting;
#else
    TMulticastDelegate<SWindow &, ISlateViewportProvider &> presenting;
#endif
};

struct FKey {
    FName GetFName() const
    {
        return name;
    }
    bool IsGamepadKey() const
    {
        return name.text.starts_with(u"Gamepad_");
    }
    FName name;
};

struct FKeyEvent {
    FKey GetKey() const
    {
        return key;
    }
    uint32 GetCharacter() const
    {
        return character;
    }
    uint32 GetUserIndex() const
    {
        return 0;
    }
    bool IsRepeat() const
    {
        return false;
    }
    bool IsShiftDown() const
    {
        return false;
    }
    bool IsControlDown() const
    {
        return false;
    }
    bool IsAltDown() const
    {
        return false;
    }
    bool IsCommandDown() const
    {
        return false;
    }
    FKey key;
    uint32 character = 0;
};

struct FAnalogInputEvent : FKeyEvent {
    float GetAnalogValue() const
    {
        return value;
    }
    float value;
};

struct FVector2f {
    float X, Y;
};

struct FPointerEvent {
    FKey GetEffectingButton() const
    {
        return button;
    }
    FVector2f GetScreenSpacePosition() const
    {
        return place;
    }
    float GetWheelDelta() const
    {
        return 1;
    }
    FKey button;
    FVector2f place;
};

class FSlateApplication;
class ICursor
{
};

class IInputProcessor
{
  public:
    virtual ~IInputProcessor() = default;
    virtual void Tick(const float, FSlateApplication &, TSharedRef<ICursor>) = 0;
    virtual bool HandleKeyDownEvent(FSlateApplication &, const FKeyEvent &)
    {
        return false;
    }
    virtual bool HandleKeyUpEvent(FSlateApplication &, const FKeyEvent &)
    {
        return false;
    }
    virtual bool HandleAnalogInputEvent(FSlateApplication &, const FAnalogInputEvent &)
    {
        return false;
    }
    virtual bool HandleMouseMoveEvent(FSlateApplication &, const FPointerEvent &)
    {
        return false;
    }
    virtual bool HandleMouseButtonDownEvent(FSlateApplication &, const FPointerEvent &)
    {
        return false;
    }
    virtual bool HandleMouseButtonUpEvent(FSlateApplication &, const FPointerEvent &)
    {
        return false;
    }
    virtual bool HandleMouseButtonDoubleClickEvent(FSlateApplication &, const FPointerEvent &)
    {
        return false;
    }
    virtual bool HandleMouseWheelOrGestureEvent(FSlateApplication &, const FPointerEvent &, const FPointerEvent *)
    {
        return false;
    }
};

enum class EInputPreProcessorType : uint8 { Overlay };

class FSlateApplication
{
  public:
    static bool IsInitialized()
    {
        return current != nullptr;
    }
    static FSlateApplication &Get()
    {
        check(current);
        return *current;
    }
    FSlateRenderer *GetRenderer() const
    {
        return renderer;
    }
    TMulticastDelegate<float> &OnPostTick()
    {
        return ticked;
    }
    TSharedPtr<SWidget> GetKeyboardFocusedWidget() const
    {
        return focused;
    }
    void RegisterInputPreProcessor(TSharedPtr<IInputProcessor> given, EInputPreProcessorType)
    {
        processor = given;
    }
    void UnregisterInputPreProcessor(TSharedPtr<IInputProcessor>)
    {
        processor.Reset();
    }

    static inline FSlateApplication *current;
    FSlateRenderer *renderer = nullptr;
    TMulticastDelegate<float> ticked;
    TSharedPtr<SWidget> focused;
    TSharedPtr<IInputProcessor> processor;
};
