// A recording: its state, its privacy, and the context that goes into its reports.

using System;

namespace Crashcam
{
    /// <summary>Keeps the game's last seconds. No call throws, and any thread may make any; pictures have one caller
    /// at a time, and so has sound. It records until it is disposed of or the process ends, whether or not the game
    /// keeps a reference. After that, or a failed start, each call gives <see cref="Result.Off"/>.</summary>
    public sealed unsafe partial class Recording : IDisposable
    {
        private Recording(Log log)
        {
            Log = log;
        }

        /// <summary>The version of the native library, such as "0.1.0"; null if it cannot be loaded.</summary>
        public static string Version
        {
            get
            {
                try
                {
                    return Utf8.Read(Native.crashcam_version());
                }
                catch (Exception e) when (Native.IsMissing(e))
                {
                    return null;
                }
            }
        }

        /// <summary>Unless it is <see cref="Result.Ok"/>, nothing is recorded. The log has an error's cause.</summary>
        public Result StartResult { get; private set; }

        /// <summary>The id of the report that will end this recording, which is also its Sentry replay id. Empty
        /// if the start failed.</summary>
        public string Id { get; private set; } = "";

        public Stats Stats
        {
            get
            {
                var stats = new Stats { StructSize = sizeof(Stats) };
                using (Loan cam = Handle.Borrow())
                {
                    if (!cam.IsOff)
                    {
                        Native.crashcam_get_stats(cam.Value, &stats);
                    }
                }
                return stats;
            }
        }

        internal Handle Handle { get; } = new Handle();

        internal Log Log { get; }

        /// <summary>Covers these areas, or the first <paramref name="count"/>, in every frame from now on; null
        /// clears them. After <see cref="Result.ErrorMasks"/> pictures are black until valid masks are set.</summary>
        public Result SetMasks(MaskRect[] masks, int? count = null)
        {
            fixed (MaskRect* pinned = masks)
            {
                return SetMasks(pinned, MaskRect.CountOf(masks, count));
            }
        }

#if NETCOREAPP || NETSTANDARD2_1
        /// <summary>Covers these areas in every frame from now on.</summary>
        public Result SetMasks(ReadOnlySpan<MaskRect> masks)
        {
            fixed (MaskRect* pinned = masks)
            {
                return SetMasks(pinned, masks.Length);
            }
        }
#endif

        /// <summary>No picture or sound is recorded from a pause until three presents after its end.</summary>
        public Result SetPaused(bool paused)
        {
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_set_paused(cam.Value, Native.Bool(paused));
            }
        }

        /// <summary>Wipes the footage, sound and marks recorded so far, on disk too.</summary>
        public Result Discard()
        {
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_discard(cam.Value);
            }
        }

        /// <summary>False stops every upload from the directory, and holds new reports: see
        /// <see cref="Reports"/>.</summary>
        public Result SetUploadAllowed(bool allowed)
        {
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_set_upload_allowed(cam.Value, Native.Bool(allowed));
            }
        }

        /// <summary>Puts a line on the report's timeline.</summary>
        public Result Mark(string category, string text)
        {
            using (Loan cam = Handle.Borrow())
            using (Utf8 categoryBytes = new Utf8(category), textBytes = new Utf8(text))
            {
                return cam.IsOff ? Result.Off : Native.crashcam_mark(cam.Value, categoryBytes.Bytes, textBytes.Bytes);
            }
        }

        /// <summary>Sets a tag of every later report; a null value removes it.</summary>
        public Result SetTag(string key, string value)
        {
            using (Loan cam = Handle.Borrow())
            using (Utf8 keyBytes = new Utf8(key), valueBytes = new Utf8(value))
            {
                return cam.IsOff ? Result.Off : Native.crashcam_set_tag(cam.Value, keyBytes.Bytes, valueBytes.Bytes);
            }
        }

        /// <summary>Names a file to copy into every later report as it is then. It need not exist yet.</summary>
        public Result AttachFile(string path)
        {
            using (Loan cam = Handle.Borrow())
            using (var pathBytes = new Utf8(path))
            {
                return cam.IsOff ? Result.Off : Native.crashcam_attach_file(cam.Value, pathBytes.Bytes);
            }
        }

        private Result SetMasks(MaskRect* masks, int count)
        {
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_set_masks(cam.Value, masks, (UIntPtr)count);
            }
        }
    }
}
