// The calls and structs of crashcam.h. Every argument is blittable, so that no call allocates or copies. A C bool
// is a byte.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    internal static unsafe partial class Native
    {
        private const string Library = "crashcam";
        internal const CallingConvention C = CallingConvention.Cdecl;

        internal static bool IsMissing(Exception e) =>
            e is DllNotFoundException || e is EntryPointNotFoundException || e is BadImageFormatException;

        // Rounded up, since zero has a meaning of its own. Timeout.InfiniteTimeSpan is negative.
        internal static uint Milliseconds(TimeSpan time) =>
            time < TimeSpan.Zero ? uint.MaxValue : (uint)Math.Min(Math.Ceiling(time.TotalMilliseconds), uint.MaxValue);

        internal static byte Bool(bool value) => value ? (byte)1 : (byte)0;

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_start(NativeOptions* options, IntPtr* cam);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_stop(IntPtr cam);
        [DllImport(Library, CallingConvention = C)]
        internal static extern byte* crashcam_result_string(Result result);
        [DllImport(Library, CallingConvention = C)]
        internal static extern byte* crashcam_version();
        [DllImport(Library, CallingConvention = C)]
        internal static extern byte* crashcam_id(IntPtr cam);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_submit_pixels(IntPtr cam, Pixels* pixels);
        [DllImport(Library, CallingConvention = C)]
        internal static extern byte crashcam_wants_frame(IntPtr cam);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_heartbeat(IntPtr cam);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_submit_audio(IntPtr cam, Audio* audio);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_set_masks(IntPtr cam, MaskRect* rects, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_set_paused(IntPtr cam, byte paused);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_discard(IntPtr cam);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_set_upload_allowed(IntPtr cam, byte allowed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_mark(IntPtr cam, byte* category, byte* text);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_set_tag(IntPtr cam, byte* key, byte* value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_attach_file(IntPtr cam, byte* path);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_save(IntPtr cam, uint timeoutMs, byte* path, UIntPtr pathSize);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_save_with_words(
            IntPtr cam, NativeWords* words, uint timeoutMs, byte* path, UIntPtr pathSize);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_report_crash(IntPtr cam, uint timeoutMs, byte* path, UIntPtr pathSize);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_report_exception(
            IntPtr cam, NativeException* exception, uint timeoutMs, byte* path, UIntPtr pathSize);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_note_fault(IntPtr cam, uint signalOrException);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_prepare_thread(IntPtr cam);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_get_stats(IntPtr cam, Stats* stats);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeOptions
    {
        public int StructSize, Passive;
        public byte* Directory;
        public uint WindowMs;
        public int Fps, Width, Height, BitrateKbps;
        public uint KeyframeMs;
        public byte* Encoder;
        public int Fragmented, HoldUploads;
        public long MaxClipBytes;
        public uint HangMs, SnapshotMs;
        public byte* SnapshotPath;
        public int KeepReports;
        public SentryMode SentryMode;
        public byte* SentryDsn, Release, Environment, Program, RecorderPath;
        public IntPtr LogCallback, LogUserData;
        public int ClipLimit, Stacks, Minidump;
        public SendMode Send;
        public byte* User;
        public float SampleRate;
        public int PixelAspectWidth, PixelAspectHeight;
        public uint AfterMs;
        public IntPtr ReservedPointer;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeWords
    {
        public int StructSize, Reserved;
        public byte* Title, Description;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeFrame
    {
        public byte* Function, File;
        public int Line, Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeException
    {
        public int StructSize, Fatal;
        public byte* Type, Message, ThreadName;
        public NativeFrame* Frames;
        public int FrameCount, Reserved;
    }

    /// <summary>Unity's IL2CPP needs it on a method that native code calls, and knows it by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type)
        {
            Type = type;
        }

        public Type Type { get; }
    }
}
