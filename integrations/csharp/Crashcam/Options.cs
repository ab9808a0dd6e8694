// The options of a recording.

using System;
using System.Reflection;

namespace Crashcam
{
    public enum LogLevel { Error = 1, Warning = 2, Info = 3 }

    public enum SentryMode
    {
        EventAndReplay = 0,
        /// <summary>A Sentry SDK in the game sends the event.</summary>
        ReplayOnly = 1,
    }

    /// <summary>How the clip goes to Sentry. The event goes in each case.</summary>
    public enum SendMode { Both = 0, Replay = 1, Attachment = 2 }

    /// <summary>Zero or null means the default, which is named last.</summary>
    public sealed class Options
    {
        /// <summary>Required; made if missing.</summary>
        public string Directory { get; set; }
        /// <summary>Footage to keep: 1 s to 10 min; 10 s.</summary>
        public TimeSpan Window { get; set; }
        /// <summary>How much of what follows a save is in its clip: up to 1 min; none.</summary>
        public TimeSpan After { get; set; }
        /// <summary>1 to 120; 30.</summary>
        public int Fps { get; set; }
        /// <summary>The canvas: even, 128 to 4096; 1280.</summary>
        public int Width { get; set; }
        /// <summary>Likewise; 720.</summary>
        public int Height { get; set; }
        /// <summary>A pixel's shape, such as 5 to 6 for 320x200 on a 4:3 screen; square.</summary>
        public int PixelAspectWidth { get; set; }
        public int PixelAspectHeight { get; set; }
        /// <summary>100 to 50,000; 2000.</summary>
        public int BitrateKbps { get; set; }
        /// <summary>100 ms to 10 s; 1 s.</summary>
        public TimeSpan KeyframeInterval { get; set; }
        /// <summary>"hardware", "software" or a libavcodec name; "auto".</summary>
        public string Encoder { get; set; }
        /// <summary>Makes fragmented MP4.</summary>
        public bool Fragmented { get; set; }
        /// <summary>At least 64 KiB; no cap, or 9 MiB with a DSN.</summary>
        public long MaxClipBytes { get; set; }

        /// <summary>Reports after this long with no frame or heartbeat: 100 ms to 1 h; off.</summary>
        public TimeSpan HangTimeout { get; set; }
        /// <summary>Keeps a complete, recent clip at this path; off.</summary>
        public string SnapshotPath { get; set; }
        /// <summary>100 ms to 10 min; 1 s.</summary>
        public TimeSpan SnapshotInterval { get; set; }
        /// <summary>1 to 10,000; 20.</summary>
        public int KeepReports { get; set; }
        /// <summary>Installs native fault handlers, for the stacks of crashes in native code.</summary>
        public bool Stacks { get; set; }
        /// <summary>With <see cref="Stacks"/>, on Windows: writes crash.dmp, which holds stack memory.</summary>
        public bool Minidump { get; set; }
        /// <summary>Makes an unhandled exception a crash report with its managed stack; true.</summary>
        public bool ReportUnhandledExceptions { get; set; } = true;

        /// <summary>Without one, nothing leaves the machine.</summary>
        public string SentryDsn { get; set; }
        public SentryMode SentryMode { get; set; }
        public SendMode Send { get; set; }
        /// <summary>Sends nothing until <see cref="Recording.SetUploadAllowed"/>.</summary>
        public bool HoldUploads { get; set; }
        /// <summary>The most clips uploaded in an hour for one title, or <see cref="Limits.NoLimit"/>; 5.</summary>
        public int ClipLimit { get; set; }
        /// <summary>The share of automatic reports whose clip is sent. Here 0 means none; 1.</summary>
        public float SampleRate { get; set; } = 1;
        public string Release { get; set; }
        public string Environment { get; set; }
        public string User { get; set; }
        /// <summary>The game's name in reports; that of its entry assembly.</summary>
        public string Program { get; set; }

        /// <summary>The <c>crashcam</c> executable; searched for.</summary>
        public string RecorderPath { get; set; }
        /// <summary>For hooks: only joins <c>crashcam run</c>, and yields to a game that captures itself.</summary>
        public bool Passive { get; set; }
        /// <summary>Gets each message, on any thread, and must not dispose of the recording. By default errors and
        /// warnings go to the standard error stream.</summary>
        public Action<LogLevel, string> Log { get; set; }

        // A negative number becomes too large, and the library names the option.
        internal unsafe NativeOptions ToNative(Utf8Pool texts) => new NativeOptions
        {
            StructSize = sizeof(NativeOptions),
            Passive = Passive ? 1 : 0,
            Directory = texts.Add(Directory),
            WindowMs = Native.Milliseconds(Window),
            Fps = Fps,
            Width = Width,
            Height = Height,
            BitrateKbps = BitrateKbps,
            KeyframeMs = Native.Milliseconds(KeyframeInterval),
            Encoder = texts.Add(Encoder),
            Fragmented = Fragmented ? 1 : 0,
            HoldUploads = HoldUploads ? 1 : 0,
            MaxClipBytes = MaxClipBytes < 0 ? 1 : MaxClipBytes, // This one has only a lower limit.
            HangMs = Native.Milliseconds(HangTimeout),
            SnapshotMs = Native.Milliseconds(SnapshotInterval),
            SnapshotPath = texts.Add(SnapshotPath),
            KeepReports = KeepReports,
            SentryMode = SentryMode,
            SentryDsn = texts.Add(SentryDsn),
            Release = texts.Add(Release),
            Environment = texts.Add(Environment),
            // The executable is often `dotnet` or `mono`.
            Program = texts.Add(Program ?? Assembly.GetEntryAssembly()?.GetName().Name),
            RecorderPath = texts.Add(RecorderPath),
            ClipLimit = ClipLimit,
            Stacks = Stacks ? 1 : 0,
            Minidump = Minidump ? 1 : 0,
            Send = Send,
            User = texts.Add(User),
            SampleRate = SampleRate == 0 ? Limits.SampleNone : SampleRate,
            PixelAspectWidth = PixelAspectWidth,
            PixelAspectHeight = PixelAspectHeight,
            AfterMs = Native.Milliseconds(After),
        };
    }
}
