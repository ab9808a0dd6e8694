// Capture from Direct3D 12, in the game's own command list: crashcam_d3d12.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct D3D12Picture
    {
        internal int StructSize;
        private readonly int reserved;
        /// <summary>An ID3D12GraphicsCommandList: direct, open, outside a render pass.</summary>
        public IntPtr CommandList;
        /// <summary>An ID3D12Resource; it must live until the list has run.</summary>
        public IntPtr Texture;
        public int Width, Height;
        public PixelColorSpace ColorSpace;
        public int ArraySlice;
        /// <summary>The texture's D3D12_RESOURCE_STATES at this point; it is left in the same.</summary>
        public uint State;
        private int sampleable;
        private readonly IntPtr reservedPointer;
        internal MaskRect* Masks;
        internal int MaskCount;
        public WindowKind WindowKind;
        /// <summary>Needed only with several windows, or to excuse a hang while minimised.</summary>
        public ulong Window;

        /// <summary>A shader may read the texture, which saves a copy.</summary>
        public bool Sampleable { get => sampleable != 0; set => sampleable = value ? 1 : 0; }
    }

    /// <summary>Capture on one direct queue. Windows only.</summary>
    public sealed unsafe class D3D12Capture : GraphicsCapture
    {
        /// <summary>Takes the ID3D12Device. It compiles shaders, so call it while loading.</summary>
        public D3D12Capture(Recording recording, IntPtr device)
        {
            Create(recording, (cam, d3d12) =>
            {
                var options = new NativeD3D12Options { StructSize = sizeof(NativeD3D12Options), Device = device };
                return Native.crashcam_d3d12_create(cam, &options, d3d12);
            });
        }

        /// <summary>Call on every frame, last in the list, whose bindings it replaces; it paces itself. Pass the
        /// ticket to <see cref="Submitted"/> or to <see cref="Cancel"/>.</summary>
        public Result Capture(D3D12Picture picture, out ulong ticket, MaskRect[] masks = null, int? maskCount = null)
        {
            ulong given = 0;
            picture.StructSize = sizeof(D3D12Picture);
            picture.MaskCount = MaskRect.CountOf(masks, maskCount);
            using (Loan d3d12 = Handle.Borrow())
            {
                fixed (MaskRect* pinned = masks)
                {
                    picture.Masks = pinned;
                    Result result =
                        d3d12.IsOff ? Result.Off : Native.crashcam_d3d12_capture(d3d12.Value, &picture, &given);
                    ticket = given;
                    return result;
                }
            }
        }

        /// <summary>Says that this ID3D12CommandQueue has been given the ticket's list.</summary>
        public Result Submitted(ulong ticket, IntPtr queue)
        {
            using (Loan d3d12 = Handle.Borrow())
            {
                return d3d12.IsOff ? Result.Off : Native.crashcam_d3d12_submitted(d3d12.Value, ticket, queue);
            }
        }

        /// <summary>Says that the ticket's list will never run.</summary>
        public Result Cancel(ulong ticket)
        {
            using (Loan d3d12 = Handle.Borrow())
            {
                return d3d12.IsOff ? Result.Off : Native.crashcam_d3d12_cancel(d3d12.Value, ticket);
            }
        }

        /// <summary>Waits for the submitted frames, and hands them to the recorder.</summary>
        public Result Flush(TimeSpan timeout)
        {
            using (Loan d3d12 = Handle.Borrow())
            {
                return d3d12.IsOff ? Result.Off
                    : Native.crashcam_d3d12_flush(d3d12.Value, Native.Milliseconds(timeout));
            }
        }

        /// <summary>Flushes and frees. After <see cref="Result.ErrorTimeout"/> nothing is freed yet.</summary>
        public Result Destroy(TimeSpan timeout) => DestroyWithin(timeout, Native.crashcam_d3d12_destroy);

        public override void Dispose() => Destroy(DisposeTimeout);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeD3D12Options
    {
        public int StructSize, Reserved;
        public IntPtr Device;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d12_create(IntPtr cam, NativeD3D12Options* options, IntPtr* d3d12);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d12_capture(IntPtr d3d12, D3D12Picture* picture, ulong* ticket);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d12_submitted(IntPtr d3d12, ulong ticket, IntPtr queue);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d12_cancel(IntPtr d3d12, ulong ticket);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d12_flush(IntPtr d3d12, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_d3d12_destroy(IntPtr d3d12, uint timeoutMs);
    }
}
