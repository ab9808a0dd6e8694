// What the player did, for the report's timeline: crashcam_input.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    public enum PressState
    {
        Released = 0,
        Pressed = 1,
        /// <summary>By the keyboard, while held.</summary>
        Repeated = 2,
    }

    /// <summary>The keys that make no character.</summary>
    public enum InputKey
    {
        /// <summary>Any other that is known to make none, as a volume key is.</summary>
        Other = 0x200000,
        Escape, Enter, Tab, Backspace, Delete, Insert, Home, End, PageUp, PageDown, Left, Right, Up, Down,
        Shift, Ctrl, Alt, Super, CapsLock, NumLock, ScrollLock, PrintScreen, Pause, Menu,
        /// <summary>F2 is F1 + 1, and so on.</summary>
        F1 = 0x200101,
        F24 = 0x200118,
    }

    /// <summary>Only <c>crashcam run --hotkey</c> looks at them.</summary>
    [Flags]
    public enum InputModifiers { None = 0, Shift = 1, Ctrl = 2, Alt = 4, Super = 8 }

    /// <summary>A mouse's further buttons go on to 32.</summary>
    public enum InputButton { Left = 1, Middle, Right, Back, Forward }

    /// <summary>As on an Xbox pad, and numbered as SDL numbers them. Further buttons go on to 127.</summary>
    public enum PadButton
    {
        A, B, X, Y, Back, Guide, Start, LeftStick, RightStick, LeftShoulder, RightShoulder, Up, Down, Left, Right,
    }

    /// <summary>Likewise. Further axes go on to 15.</summary>
    public enum PadAxis { LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger }

    internal enum InputKind { Key = 1, Typing, Button, Wheel, Pointer, PadButton, PadAxis, Action, FocusLost }

    public sealed unsafe partial class Recording
    {
        /// <summary>A key that makes a character, without Shift. Pass every one: it is named only if it is listed
        /// and no unlisted one came within 2 s. The rest becomes a span of "typing".</summary>
        public Result SubmitKey(char key, PressState state, InputModifiers modifiers = InputModifiers.None) =>
            SubmitKey((InputKey)key, state, modifiers);

        public Result SubmitKey(InputKey key, PressState state, InputModifiers modifiers = InputModifiers.None) =>
            Submit(new NativeInput { Kind = InputKind.Key, Code = (int)key, State = state, Modifiers = modifiers });

        /// <summary>Text went into a text field, by whatever means.</summary>
        public Result SubmitTyping() => Submit(new NativeInput { Kind = InputKind.Typing });

        /// <summary>In fractions of the picture, from its top left.</summary>
        public Result SubmitPointer(float x, float y) =>
            Submit(new NativeInput { Kind = InputKind.Pointer, X = x, Y = y });

        /// <summary>The place is as for <see cref="SubmitPointer"/>.</summary>
        public Result SubmitButton(InputButton button, PressState state, float x, float y) =>
            Submit(new NativeInput { Kind = InputKind.Button, Code = (int)button, State = state, X = x, Y = y });

        /// <summary>Notches to the right, and away from the player.</summary>
        public Result SubmitWheel(float x, float y) => Submit(new NativeInput { Kind = InputKind.Wheel, X = x, Y = y });

        /// <summary>Pads count from 0.</summary>
        public Result SubmitPadButton(int pad, PadButton button, PressState state) =>
            Submit(new NativeInput { Kind = InputKind.PadButton, Pad = pad, Code = (int)button, State = state });

        /// <summary>From -1 to 1, right and down being positive; a trigger rests at 0.</summary>
        public Result SubmitPadAxis(int pad, PadAxis axis, float value) =>
            Submit(new NativeInput { Kind = InputKind.PadAxis, Pad = pad, Code = (int)axis, X = value });

        /// <summary>One of the game's own, such as "jump". If a character's key caused it, give that here and not to
        /// SubmitKey, so that the action is hidden while the player types.</summary>
        public Result SubmitAction(string name, PressState state, char key = '\0')
        {
            using (var text = new Utf8(name))
            {
                return Submit(
                    new NativeInput { Kind = InputKind.Action, Name = text.Bytes, State = state, Code = key });
            }
        }

        /// <summary>All that was held is let go.</summary>
        public Result SubmitFocusLost() => Submit(new NativeInput { Kind = InputKind.FocusLost });

        /// <summary>Lists the character keys that may be named, in ASCII: "WASD" until then.</summary>
        public Result SetInputKeys(string keys)
        {
            using (Loan cam = Handle.Borrow())
            using (var text = new Utf8(keys))
            {
                return cam.IsOff ? Result.Off : Native.crashcam_set_input_keys(cam.Value, text.Bytes);
            }
        }

        private Result Submit(NativeInput input)
        {
            input.StructSize = sizeof(NativeInput);
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_submit_input(cam.Value, &input);
            }
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeInput
    {
        public int StructSize;
        public InputKind Kind;
        public int Code;
        public PressState State;
        public InputModifiers Modifiers;
        public int Pad;
        public float X, Y;
        public byte* Name;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_submit_input(IntPtr cam, NativeInput* input);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_set_input_keys(IntPtr cam, byte* keys);
    }
}
