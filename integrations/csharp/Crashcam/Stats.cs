// How a recording is doing.

using System.Runtime.InteropServices;

namespace Crashcam
{
    public enum RecordingState
    {
        /// <summary>No recording, or no encoder; <see cref="Stats.LastError"/> then says why.</summary>
        Off = 0,
        /// <summary>Frames wait in shared memory for the encoder.</summary>
        Starting = 1,
        Recording = 2,
        /// <summary>The recorder lives but does not answer.</summary>
        Stalled = 3,
        /// <summary>The recorder died and is being started again.</summary>
        Restarting = 4,
        /// <summary>It died too often; the ring is left for recovery.</summary>
        Failed = 5,
        /// <summary>The report that ends this recording has been made.</summary>
        Ended = 6,
    }

    /// <summary>Only its two strings allocate, when they are read.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Stats
    {
        internal int StructSize;
        public readonly RecordingState State;
        /// <summary>Every frame that the followed window showed.</summary>
        public readonly long FramesPresented;
        public readonly long FramesCaptured;
        /// <summary>Due, but lost because the GPU or the recorder was behind.</summary>
        public readonly long FramesDropped;
        public readonly long FramesEncoded, BytesEncoded, AudioBlocksDropped, MarksDropped;
        /// <summary>Kept, but shortened.</summary>
        public readonly long MarksCut;
        public readonly int Reports, RecorderRestarts, RecorderPid;
        private readonly int reserved;
        private fixed byte encoder[32];
        private fixed byte lastError[512];

        /// <summary>The libavcodec name; empty until one is open.</summary>
        public string Encoder
        {
            get
            {
                fixed (Stats* self = &this)
                {
                    return Utf8.Read(self->encoder);
                }
            }
        }

        /// <summary>Empty if there has been none.</summary>
        public string LastError
        {
            get
            {
                fixed (Stats* self = &this)
                {
                    return Utf8.Read(self->lastError);
                }
            }
        }
    }
}
