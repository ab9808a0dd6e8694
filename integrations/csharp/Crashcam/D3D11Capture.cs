// Capture from Direct3D 11, on the game's own immediate context: crashcam_d3d11.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct D3D11Picture
    {
        internal int StructSize;
        private readonly int reserved;
        /// <summary>An ID3D11Texture2D, such as the back buffer.</summary>
        public IntPtr Texture;
        public int Width, Height;
        public PixelColorSpace ColorSpace;
        public int ArraySlice;
        internal MaskRect* Masks;
        internal int MaskCount;
        public WindowKind WindowKind;
        /// <summary>Needed only with several windows, or to excuse a hang while minimised.</summary>
        public ulong Window;
    }

    /// <summary>Make its calls where the game may use the context. Windows only.</summary>
    public sealed unsafe class D3D11Capture : GraphicsCapture
    {
        /// <summary>Takes the immediate ID3D11DeviceContext. It compiles shaders, so call it while loading.</summary>
        public D3D11Capture(Recording recording, IntPtr context)
        {
            Create(recording, (cam, d3d11) =>
            {
                var options = new NativeD3D11Options { StructSize = sizeof(NativeD3D11Options), Context = context };
                return Native.crashcam_d3d11_create(cam, &options, d3d11);
            });
        }

        /// <summary>Call on every frame, after its last draw and before Present; it paces itself.</summary>
        public Result Capture(D3D11Picture picture, MaskRect[] masks = null, int? maskCount = null)
        {
            picture.StructSize = sizeof(D3D11Picture);
            picture.MaskCount = MaskRect.CountOf(masks, maskCount);
            using (Loan d3d11 = Handle.Borrow())
            {
                fixed (MaskRect* pinned = masks)
                {
                    picture.Masks = pinned;
                    return d3d11.IsOff ? Result.Off : Native.crashcam_d3d11_capture(d3d11.Value, &picture);
                }
            }
        }

        /// <summary>Hands over the frames that the GPU has finished, and with a timeout waits for the rest.</summary>
        public Result Flush(TimeSpan timeout)
        {
            using (Loan d3d11 = Handle.Borrow())
            {
                return d3d11.IsOff ? Result.Off
                    : Native.crashcam_d3d11_flush(d3d11.Value, Native.Milliseconds(timeout));
            }
        }

        public override void Dispose() => Handle.Close(Native.crashcam_d3d11_destroy);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeD3D11Options
    {
        public int StructSize, Reserved;
        public IntPtr Context;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d11_create(IntPtr cam, NativeD3D11Options* options, IntPtr* d3d11);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d11_capture(IntPtr d3d11, D3D11Picture* picture);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d11_flush(IntPtr d3d11, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_d3d11_destroy(IntPtr d3d11);
    }
}
