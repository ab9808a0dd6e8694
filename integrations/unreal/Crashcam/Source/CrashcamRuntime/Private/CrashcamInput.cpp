// Turns Slate's events into the library's, which decides what may be named.
#include "CrashcamInput.h"

#include "Framework/Application/SlateApplication.h"
#include "Input/Events.h"
#include "InputCoreTypes.h"
#include "Portable/CrashcamKeys.h"
#include "Widgets/SWindow.h"

namespace Crashcam
{

static crashcam_input MakeInput(uint32 Kind, uint32 Code = 0)
{
	crashcam_input Input = {};
	Input.kind = Kind;
	Input.code = Code;
	return Input;
}

static bool IsInTextField(const FSlateApplication& Slate)
{
	static const FName OneLine(TEXT("SEditableText")), ManyLines(TEXT("SMultiLineEditableText"));
	const TSharedPtr<SWidget> Focused = Slate.GetKeyboardFocusedWidget();
	return Focused.IsValid() && (Focused->GetType() == OneLine || Focused->GetType() == ManyLines);
}

} // namespace Crashcam

FCrashcamInput::FCrashcamInput(const Crashcam::FRecording& InRecording) : Recording(InRecording)
{
	for (const Crashcam::FNamedKey& Key : Crashcam::NamedKeys)
	{
		KnownKeys.Add(FName(Key.Name), Crashcam::MakeInput(Key.Kind, Key.Code));
	}
}

void FCrashcamInput::Start(const FString& ListedKeys)
{
	Recording.Library.set_input_keys(Recording.Cam, TCHAR_TO_UTF8(*ListedKeys));
	FSlateApplication::Get().RegisterInputPreProcessor(AsShared(), EInputPreProcessorType::Overlay);
}

void FCrashcamInput::Stop()
{
	// Slate may keep this until it has finished with the present event.
	Window.Reset();
	bHadFocus = false;
	if (FSlateApplication::IsInitialized())
	{
		FSlateApplication::Get().UnregisterInputPreProcessor(AsShared());
	}
}

void FCrashcamInput::Follow(const TSharedPtr<SWindow>& InWindow)
{
	Window = InWindow;
}

void FCrashcamInput::Tick(const float, FSlateApplication&, TSharedRef<ICursor>)
{
	const bool bHasFocus = HasFocus();
	if (bHadFocus && !bHasFocus)
	{
		crashcam_input Input = Crashcam::MakeInput(CRASHCAM_INPUT_FOCUS_LOST);
		Input.struct_size = sizeof(Input);
		Recording.Library.submit_input(Recording.Cam, &Input);
	}
	bHadFocus = bHasFocus;
}

bool FCrashcamInput::HandleKeyDownEvent(FSlateApplication& Slate, const FKeyEvent& Event)
{
	SubmitKey(Slate, Event, Event.IsRepeat() ? CRASHCAM_REPEATED : CRASHCAM_PRESSED);
	return false;
}

bool FCrashcamInput::HandleKeyUpEvent(FSlateApplication& Slate, const FKeyEvent& Event)
{
	SubmitKey(Slate, Event, CRASHCAM_RELEASED);
	return false;
}

bool FCrashcamInput::HandleAnalogInputEvent(FSlateApplication&, const FAnalogInputEvent& Event)
{
	crashcam_input Input = InputOf(Event.GetKey());
	if (Input.kind == CRASHCAM_INPUT_PAD_AXIS)
	{
		const bool bUpIsPositive = Input.code == CRASHCAM_AXIS_LEFT_Y || Input.code == CRASHCAM_AXIS_RIGHT_Y;
		Input.pad = Event.GetUserIndex();
		Input.x = bUpIsPositive ? -Event.GetAnalogValue() : Event.GetAnalogValue();
		Submit(Input);
	}
	return false;
}

bool FCrashcamInput::HandleMouseMoveEvent(FSlateApplication&, const FPointerEvent& Event)
{
	SubmitAtPointer(Crashcam::MakeInput(CRASHCAM_INPUT_POINTER), Event);
	return false;
}

bool FCrashcamInput::HandleMouseButtonDownEvent(FSlateApplication&, const FPointerEvent& Event)
{
	SubmitButton(Event, CRASHCAM_PRESSED);
	return false;
}

bool FCrashcamInput::HandleMouseButtonUpEvent(FSlateApplication&, const FPointerEvent& Event)
{
	SubmitButton(Event, CRASHCAM_RELEASED);
	return false;
}

bool FCrashcamInput::HandleMouseButtonDoubleClickEvent(FSlateApplication& Slate, const FPointerEvent& Event)
{
	return HandleMouseButtonDownEvent(Slate, Event);
}

bool FCrashcamInput::HandleMouseWheelOrGestureEvent(
	FSlateApplication&, const FPointerEvent& Event, const FPointerEvent*)
{
	crashcam_input Input = Crashcam::MakeInput(CRASHCAM_INPUT_WHEEL);
	Input.y = Event.GetWheelDelta();
	Submit(Input);
	return false;
}

bool FCrashcamInput::HasFocus() const
{
	const TSharedPtr<SWindow> Pinned = Window.Pin();
	return Pinned.IsValid() && Pinned->IsActive();
}

/** Of no kind if the key is not in the table. */
crashcam_input FCrashcamInput::InputOf(const FKey& Key) const
{
	const crashcam_input* Known = KnownKeys.Find(Key.GetFName());
	return Known ? *Known : crashcam_input{};
}

void FCrashcamInput::SubmitKey(const FSlateApplication& Slate, const FKeyEvent& Event, uint32 State) const
{
	crashcam_input Input = InputOf(Event.GetKey());
	if (Event.GetKey().IsGamepadKey())
	{
		// The engine also makes keys of a stick's directions and of the triggers, which their axes show.
		if (Input.kind != CRASHCAM_INPUT_PAD_BUTTON)
		{
			return;
		}
		Input.pad = Event.GetUserIndex();
	}
	else if (State != CRASHCAM_RELEASED && Crashcam::IsInTextField(Slate))
	{
		Input = Crashcam::MakeInput(CRASHCAM_INPUT_TYPING);
	}
	else if (Input.kind != CRASHCAM_INPUT_KEY)
	{
		Input = Crashcam::MakeInput(CRASHCAM_INPUT_KEY, Event.GetCharacter());
	}
	Input.state = State;
	Input.modifiers = (Event.IsShiftDown() ? CRASHCAM_WITH_SHIFT : 0) |
					  (Event.IsControlDown() ? CRASHCAM_WITH_CTRL : 0) | (Event.IsAltDown() ? CRASHCAM_WITH_ALT : 0) |
					  (Event.IsCommandDown() ? CRASHCAM_WITH_SUPER : 0);
	Submit(Input);
}

void FCrashcamInput::SubmitButton(const FPointerEvent& Event, uint32 State) const
{
	crashcam_input Input = InputOf(Event.GetEffectingButton());
	if (Input.kind == CRASHCAM_INPUT_BUTTON)
	{
		Input.state = State;
		SubmitAtPointer(Input, Event);
	}
}

void FCrashcamInput::SubmitAtPointer(crashcam_input Input, const FPointerEvent& Event) const
{
	if (const TSharedPtr<SWindow> Pinned = Window.Pin())
	{
		const FSlateRect Box = Pinned->GetRectInScreen();
		Input.x =
			(static_cast<float>(Event.GetScreenSpacePosition().X) - Box.Left) / FMath::Max(Box.Right - Box.Left, 1.f);
		Input.y =
			(static_cast<float>(Event.GetScreenSpacePosition().Y) - Box.Top) / FMath::Max(Box.Bottom - Box.Top, 1.f);
		Submit(Input);
	}
}

void FCrashcamInput::Submit(crashcam_input Input) const
{
	if (HasFocus())
	{
		Input.struct_size = sizeof(Input);
		Recording.Library.submit_input(Recording.Cam, &Input);
	}
}
