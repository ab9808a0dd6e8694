// The player's input, as Slate gets it.
#pragma once

#include "CoreMinimal.h"
#include "Framework/Application/IInputProcessor.h"
#include "Portable/CrashcamQueue.h"

class SWindow;

/** For the game thread. It sees each event before any widget does, and consumes none. */
class FCrashcamInput final : public IInputProcessor, public TSharedFromThis<FCrashcamInput>
{
public:
	explicit FCrashcamInput(const Crashcam::FRecording& InRecording);

	void Start(const FString& ListedKeys);
	void Stop();
	/** Only this window's input is recorded. */
	void Follow(const TSharedPtr<SWindow>& InWindow);

	virtual void Tick(const float DeltaTime, FSlateApplication& Slate, TSharedRef<ICursor> Cursor) override;
	virtual bool HandleKeyDownEvent(FSlateApplication& Slate, const FKeyEvent& Event) override;
	virtual bool HandleKeyUpEvent(FSlateApplication& Slate, const FKeyEvent& Event) override;
	virtual bool HandleAnalogInputEvent(FSlateApplication& Slate, const FAnalogInputEvent& Event) override;
	virtual bool HandleMouseMoveEvent(FSlateApplication& Slate, const FPointerEvent& Event) override;
	virtual bool HandleMouseButtonDownEvent(FSlateApplication& Slate, const FPointerEvent& Event) override;
	virtual bool HandleMouseButtonUpEvent(FSlateApplication& Slate, const FPointerEvent& Event) override;
	virtual bool HandleMouseButtonDoubleClickEvent(FSlateApplication& Slate, const FPointerEvent& Event) override;
	virtual bool HandleMouseWheelOrGestureEvent(
		FSlateApplication& Slate, const FPointerEvent& Event, const FPointerEvent* Gesture) override;

private:
	bool HasFocus() const;
	crashcam_input InputOf(const FKey& Key) const;
	void SubmitKey(const FSlateApplication& Slate, const FKeyEvent& Event, uint32 State) const;
	void SubmitButton(const FPointerEvent& Event, uint32 State) const;
	void SubmitAtPointer(crashcam_input Input, const FPointerEvent& Event) const;
	void Submit(crashcam_input Input) const;

	const Crashcam::FRecording& Recording;
	TMap<FName, crashcam_input> KnownKeys;
	TWeakPtr<SWindow> Window;
	bool bHadFocus = false;
};
