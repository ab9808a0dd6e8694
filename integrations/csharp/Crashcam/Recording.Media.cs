// The calls that hand over pictures and sound. None allocates, and an array is pinned only during its call.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    public sealed unsafe partial class Recording
    {
        private bool saidPictureIsShort, saidSoundIsShort;

        /// <summary>Call on every presented frame. It paces itself, and reads the pixels only when a frame is due.
        /// Their rows are tightly packed.</summary>
        public Result SubmitPixels(
            byte[] pixels, int width, int height, PixelFormat format = PixelFormat.Bgra8, bool bottomUp = false)
        {
            fixed (byte* pinned = pixels)
            {
                return SubmitPacked(pinned, pixels?.LongLength ?? 0, width, height, format, bottomUp);
            }
        }

        /// <summary>The same for an array of an engine's own colours, or of any other plain struct.</summary>
        public Result SubmitPixels<T>(T[] pixels, int width, int height, PixelFormat format, bool bottomUp = false)
            where T : struct
        {
            if (pixels == null || Element<T>.Size == 0)
            {
                return SubmitPacked(null, 0, width, height, format, bottomUp);
            }
            GCHandle pin = GCHandle.Alloc(pixels, GCHandleType.Pinned);
            try
            {
                long bytes = pixels.LongLength * Element<T>.Size;
                return SubmitPacked((byte*)pin.AddrOfPinnedObject(), bytes, width, height, format, bottomUp);
            }
            finally
            {
                pin.Free();
            }
        }

        /// <summary>The same with every choice that C has. The masks cover this picture alone.</summary>
        public Result SubmitPixels(Pixels pixels, MaskRect[] masks = null, int? maskCount = null)
        {
            pixels.StructSize = sizeof(Pixels);
            pixels.MaskCount = MaskRect.CountOf(masks, maskCount);
            using (Loan cam = Handle.Borrow())
            {
                fixed (MaskRect* pinned = masks)
                {
                    pixels.Masks = pinned;
                    return cam.IsOff ? Result.Off : Native.crashcam_submit_pixels(cam.Value, &pixels);
                }
            }
        }

        /// <summary>For a game that must work to get its pixels: ask once a frame, and submit after a yes.</summary>
        public bool WantsFrame()
        {
            using (Loan cam = Handle.Borrow())
            {
                return !cam.IsOff && Native.crashcam_wants_frame(cam.Value) != 0;
            }
        }

        /// <summary>Tells hang detection that the game is alive while it presents nothing.</summary>
        public void Heartbeat()
        {
            using (Loan cam = Handle.Borrow())
            {
                if (!cam.IsOff)
                {
                    Native.crashcam_heartbeat(cam.Value);
                }
            }
        }

        /// <summary>Interleaved samples, or the first <paramref name="count"/> of them: at most a second's. It takes
        /// no lock, so it suits an audio callback.</summary>
        public Result SubmitAudio(float[] samples, int channels = 2, int sampleRate = 48000, int? count = null)
        {
            fixed (float* pinned = samples)
            {
                return SubmitSamples(pinned, samples?.Length ?? 0, count, channels, sampleRate, AudioFormat.F32);
            }
        }

        /// <summary>The same for 16-bit samples.</summary>
        public Result SubmitAudio(short[] samples, int channels = 2, int sampleRate = 48000, int? count = null)
        {
            fixed (short* pinned = samples)
            {
                return SubmitSamples(pinned, samples?.Length ?? 0, count, channels, sampleRate, AudioFormat.S16);
            }
        }

        /// <summary>The same with every choice that C has.</summary>
        public Result SubmitAudio(Audio audio)
        {
            audio.StructSize = sizeof(Audio);
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_submit_audio(cam.Value, &audio);
            }
        }

#if NETCOREAPP || NETSTANDARD2_1
        /// <summary>Call on every presented frame. The rows are tightly packed.</summary>
        public Result SubmitPixels(ReadOnlySpan<byte> pixels, int width, int height,
            PixelFormat format = PixelFormat.Bgra8, bool bottomUp = false)
        {
            fixed (byte* pinned = pixels)
            {
                return SubmitPacked(pinned, pixels.Length, width, height, format, bottomUp);
            }
        }

        /// <summary>Interleaved samples: at most a second's.</summary>
        public Result SubmitAudio(ReadOnlySpan<float> samples, int channels = 2, int sampleRate = 48000)
        {
            fixed (float* pinned = samples)
            {
                return SubmitSamples(pinned, samples.Length, null, channels, sampleRate, AudioFormat.F32);
            }
        }

        /// <summary>The same for 16-bit samples.</summary>
        public Result SubmitAudio(ReadOnlySpan<short> samples, int channels = 2, int sampleRate = 48000)
        {
            fixed (short* pinned = samples)
            {
                return SubmitSamples(pinned, samples.Length, null, channels, sampleRate, AudioFormat.S16);
            }
        }
#endif

        private Result SubmitPacked(byte* data, long bytes, int width, int height, PixelFormat format, bool bottomUp)
        {
            long row = width * (format == PixelFormat.Rgba16F ? 8L : 4L);
            bool isShown = width > 1 && height > 1;
            if (isShown && bytes / row < height)
            {
                return Refuse(ref saidPictureIsShort,
                    "a picture was left out: its array must hold width times height pixels, of a plain struct");
            }
            return SubmitPixels(new Pixels
            {
                Data = (IntPtr)(bottomUp && isShown ? data + (row * (height - 1)) : data),
                Width = width,
                Height = height,
                Stride = bottomUp ? -row : row,
                Format = format,
            });
        }

        private Result SubmitSamples(void* data, int held, int? count, int channels, int sampleRate, AudioFormat format)
        {
            if (channels < 1 || count < 0 || count > held)
            {
                return Refuse(ref saidSoundIsShort,
                    "sound was left out: it must have a channel, and its array must hold `count` samples");
            }
            return SubmitAudio(new Audio
            {
                Data = (IntPtr)data,
                Frames = (count ?? held) / channels,
                Channels = channels,
                SampleRate = sampleRate,
                Format = format,
            });
        }

        // Few games look at the result of a call that they make on every frame.
        private Result Refuse(ref bool said, string why)
        {
            using (Loan cam = Handle.Borrow())
            {
                if (!cam.IsOff && !said)
                {
                    said = true;
                    Log.Write(LogLevel.Error, why);
                }
                return cam.IsOff ? Result.Off : Result.ErrorArgument;
            }
        }

        private static class Element<T>
            where T : struct
        {
            /// <summary>In an array, where Marshal.SizeOf can be wrong; 0 for a type that cannot be pinned.</summary>
            public static readonly long Size = Measure();

            private static long Measure()
            {
                var two = new T[2];
                try
                {
                    GCHandle pin = GCHandle.Alloc(two, GCHandleType.Pinned);
                    long size = (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(two, 1) - (byte*)pin.AddrOfPinnedObject();
                    pin.Free();
                    return size;
                }
                catch (ArgumentException)
                {
                    return 0;
                }
            }
        }
    }
}
