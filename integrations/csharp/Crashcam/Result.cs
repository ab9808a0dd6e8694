// What a call gives back, and the limits of what it takes.

namespace Crashcam
{
    /// <summary>What came of a call. Later versions add values: treat any that you do not know as an error.</summary>
    public enum Result
    {
        /// <summary>The native library cannot be loaded, or lacks the call.</summary>
        ErrorLibrary = -1,
        Ok = 0,
        /// <summary>Nothing is being recorded: the start failed or was switched off, or this is disposed.</summary>
        Off = 1,
        ErrorArgument = 2,
        ErrorStructSize = 3,
        ErrorUnknownField = 4,
        ErrorOutOfMemory = 5,
        ErrorSystem = 6,
        ErrorDirectory = 7,
        ErrorRecorderNotFound = 8,
        ErrorRecorderFailed = 9,
        ErrorTimeout = 10,
        /// <summary>A report was made, but it has no footage.</summary>
        ErrorNoClip = 11,
        /// <summary>The report could not be written; the stats say why.</summary>
        ErrorReport = 12,
        ErrorPathSize = 13,
        ErrorLimit = 14,
        ErrorMasks = 15,
        ErrorFormat = 16,
        ErrorPictureSize = 17,
        ErrorGraphics = 18,
        ErrorDeviceLost = 19,
        ErrorNotFound = 20,

        ErrorOptionDirectory = 100,
        ErrorOptionWindowMs = 101,
        ErrorOptionFps = 102,
        ErrorOptionSize = 103,
        ErrorOptionBitrateKbps = 104,
        ErrorOptionKeyframeMs = 105,
        ErrorOptionEncoder = 106,
        ErrorOptionMaxClipBytes = 107,
        ErrorOptionHangMs = 108,
        ErrorOptionSnapshotPath = 109,
        ErrorOptionSnapshotMs = 110,
        ErrorOptionKeepReports = 111,
        ErrorOptionSentryDsn = 112,
        ErrorOptionSentryMode = 113,
        ErrorOptionRelease = 114,
        ErrorOptionEnvironment = 115,
        ErrorOptionClipLimit = 116,
        ErrorOptionSend = 117,
        ErrorOptionUser = 118,
        ErrorOptionSampleRate = 119,
        ErrorOptionPixelAspect = 120,
        ErrorOptionAfterMs = 121,
    }

    public static class ResultExtensions
    {
        /// <summary>A sentence that says what the result means.</summary>
        public static unsafe string Describe(this Result result)
        {
            const string noLibrary = "the native library cannot be loaded, or lacks the call";
            try
            {
                return result == Result.ErrorLibrary ? noLibrary : Utf8.Read(Native.crashcam_result_string(result));
            }
            catch (System.Exception e) when (Native.IsMissing(e))
            {
                return result.ToString();
            }
        }
    }

    /// <summary>Text limits are in bytes of UTF-8.</summary>
    public static class Limits
    {
        public const int MaxPictureSide = 16384;
        public const int MaxMasks = 64;
        public const int MaxTags = 64;
        public const int MaxTagKey = 32;
        public const int MaxTagValue = 200;
        public const int MaxMarkCategory = 32;
        public const int MaxMarkText = 440;
        public const int MaxAttachments = 16;
        public const int MaxUser = 128;
        public const int MaxExceptionFrames = 128;
        public const int MaxTitle = 255;
        public const int MaxDescription = 4095;
        public const int MaxActionName = 39;
        public const int MaxPads = 8;
        public const int VulkanMaxInFlight = 4;
        public const int D3D12MaxInFlight = 4;
        public const int MetalMaxInFlight = 4;

        /// <summary>For <see cref="Options.ClipLimit"/>.</summary>
        public const int NoLimit = -1;

        internal const int PathSize = 4096;
        internal const float SampleNone = -1;
    }
}
