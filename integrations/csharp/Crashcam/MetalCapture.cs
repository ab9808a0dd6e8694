// Capture from Metal, in the game's own command buffer: crashcam_metal.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct MetalPicture
    {
        internal int StructSize;
        public PixelColorSpace ColorSpace;
        /// <summary>An MTLCommandBuffer: not yet committed, and with no encoder open.</summary>
        public IntPtr CommandBuffer;
        /// <summary>An MTLTexture: 2D, one sample, readable by a shader.</summary>
        public IntPtr Texture;
        /// <summary>The part to capture, from the top left; by default the whole texture.</summary>
        public int Width, Height;
        internal MaskRect* Masks;
        internal int MaskCount;
        public WindowKind WindowKind;
        /// <summary>Needed only with several windows, or to excuse a hang while minimised.</summary>
        public ulong Window;
    }

    /// <summary>Capture on one device. macOS only.</summary>
    public sealed unsafe class MetalCapture : GraphicsCapture
    {
        /// <summary>Takes the MTLDevice. It compiles a shader, so call it while loading.</summary>
        public MetalCapture(Recording recording, IntPtr device)
        {
            Create(recording, (cam, metal) =>
            {
                var options = new NativeMetalOptions { StructSize = sizeof(NativeMetalOptions), Device = device };
                return Native.crashcam_metal_create(cam, &options, metal);
            });
        }

        /// <summary>Call on every frame, once the picture is complete; it paces itself.</summary>
        public Result Capture(MetalPicture picture, MaskRect[] masks = null, int? maskCount = null)
        {
            picture.StructSize = sizeof(MetalPicture);
            picture.MaskCount = MaskRect.CountOf(masks, maskCount);
            using (Loan metal = Handle.Borrow())
            {
                fixed (MaskRect* pinned = masks)
                {
                    picture.Masks = pinned;
                    return metal.IsOff ? Result.Off : Native.crashcam_metal_capture(metal.Value, &picture);
                }
            }
        }

        /// <summary>Waits until every captured frame is with the recorder. Commit the command buffers first.</summary>
        public Result Flush(TimeSpan timeout)
        {
            using (Loan metal = Handle.Borrow())
            {
                return metal.IsOff ? Result.Off
                    : Native.crashcam_metal_flush(metal.Value, Native.Milliseconds(timeout));
            }
        }

        public override void Dispose() => Handle.Close(Native.crashcam_metal_destroy);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeMetalOptions
    {
        public int StructSize, Reserved;
        public IntPtr Device;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_metal_create(IntPtr cam, NativeMetalOptions* options, IntPtr* metal);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_metal_capture(IntPtr metal, MetalPicture* picture);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_metal_flush(IntPtr metal, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_metal_destroy(IntPtr metal);
    }
}
