// The descriptions of a picture, a mask and a block of sound. Their layout is that of crashcam.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    /// <summary>Alpha is ignored.</summary>
    public enum PixelFormat
    {
        /// <summary>Bytes B, G, R, A.</summary>
        Bgra8 = 0,
        /// <summary>Bytes R, G, B, A, as in the Color of MonoGame and FNA, and Unity's Color32.</summary>
        Rgba8 = 1,
        /// <summary>A 32-bit word, red in bits 0-9.</summary>
        Rgb10A2 = 2,
        /// <summary>A 32-bit word, blue in bits 0-9.</summary>
        Bgr10A2 = 3,
        /// <summary>Four half floats.</summary>
        Rgba16F = 4,
    }

    /// <summary>What the stored values mean. HDR pictures are tone-mapped to BT.709.</summary>
    public enum PixelColorSpace
    {
        /// <summary>scRGB for floating-point formats, else sRGB.</summary>
        Default = 0,
        Srgb = 1,
        /// <summary>Linear, BT.709 primaries, 1.0 is 80 nits.</summary>
        ScRgb = 2,
        /// <summary>HDR10: ST 2084, BT.2020 primaries.</summary>
        Pq = 3,
    }

    /// <summary>What a picture's Window is: any number, an X11 Window or an HWND.</summary>
    public enum WindowKind { Other = 0, X11 = 1, Win32 = 2 }

    public enum AudioFormat { F32 = 0, S16 = 1 }

    /// <summary>An area to black out, in fractions of the game's picture, from its top left.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct MaskRect
    {
        public float X, Y, Width, Height;

        public MaskRect(float x, float y, float width, float height)
        {
            X = x;
            Y = y;
            Width = width;
            Height = height;
        }

        public static MaskRect FromPixels(
            float x, float y, float width, float height, int pictureWidth, int pictureHeight)
        {
            return new MaskRect(x / pictureWidth, y / pictureHeight, width / pictureWidth, height / pictureHeight);
        }

        // A count that the array does not hold becomes one that the library refuses unread, with a black picture.
        internal static int CountOf(MaskRect[] masks, int? count)
        {
            int held = masks?.Length ?? 0;
            return count < 0 || count > held ? Limits.MaxMasks + 1 : count ?? held;
        }
    }

    /// <summary>A picture in memory that does not move.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Pixels
    {
        internal int StructSize;
        private readonly int reserved;
        /// <summary>The top left pixel, whatever the stride's sign.</summary>
        public IntPtr Data;
        /// <summary>A side of 0 or 1 means minimised: the frame is skipped.</summary>
        public int Width, Height;
        /// <summary>Bytes from a row to the one below: negative for bottom-up, 0 for tightly packed.</summary>
        public long Stride;
        public PixelFormat Format;
        public PixelColorSpace ColorSpace;
        internal MaskRect* Masks;
        internal int MaskCount;
        public WindowKind WindowKind;
        /// <summary>Needed only with several windows, or to excuse a hang while minimised.</summary>
        public ulong Window;
    }

    /// <summary>Sound in memory that does not move.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Audio
    {
        internal int StructSize;
        /// <summary>Microseconds from the call until the first sample is heard, up to 1 s.</summary>
        public int LatencyUs;
        /// <summary>Interleaved.</summary>
        public IntPtr Data;
        /// <summary>Samples in each channel; at most one second's.</summary>
        public int Frames;
        /// <summary>1 to 8, in WAVE order; 0 means 2.</summary>
        public int Channels;
        /// <summary>8,000 to 192,000; 0 means 48,000.</summary>
        public int SampleRate;
        public AudioFormat Format;
    }
}
