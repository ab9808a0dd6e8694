// Capture from Vulkan, in the game's own command buffer: crashcam_vulkan.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    [StructLayout(LayoutKind.Sequential)]
    public struct VulkanOptions
    {
        internal int StructSize;
        /// <summary>That of the command buffers that you will pass.</summary>
        public uint QueueFamily;
        public Conversion Convert;
        private int hostImport;
        public IntPtr Instance, PhysicalDevice, Device;
        /// <summary>The address of your loader's vkGetInstanceProcAddr.</summary>
        public IntPtr GetInstanceProcAddr;
        /// <summary>Optional.</summary>
        public IntPtr GetDeviceProcAddr;
        private readonly IntPtr reserved;

        /// <summary>The device has VK_EXT_external_memory_host enabled, which saves a copy.</summary>
        public bool HostImport { get => hostImport != 0; set => hostImport = value ? 1 : 0; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct VulkanPicture
    {
        internal int StructSize;
        private readonly int reserved;
        /// <summary>Recording, outside a render pass; to be submitted once.</summary>
        public IntPtr CommandBuffer;
        /// <summary>2D, optimal tiling, one sample; it must live until the fence is signalled.</summary>
        public ulong Image;
        /// <summary>The image's VkFormat, its VkImageLayout at this point, and its VkImageUsageFlags.</summary>
        public uint Format, Layout, Usage;
        public PixelColorSpace ColorSpace;
        public int Width, Height, MipLevel, ArrayLayer;
        internal MaskRect* Masks;
        internal int MaskCount;
        public WindowKind WindowKind;
        /// <summary>Needed only with several windows, or to excuse a hang while minimised.</summary>
        public ulong Window;
    }

    /// <summary>Capture on one device and one queue family. Dispose of it before the device.</summary>
    public sealed unsafe class VulkanCapture : GraphicsCapture
    {
        /// <summary>Builds a compute pipeline, so call it while loading.</summary>
        public VulkanCapture(Recording recording, VulkanOptions options)
        {
            Create(recording, (cam, vulkan) =>
            {
                VulkanOptions sized = options;
                sized.StructSize = sizeof(VulkanOptions);
                return Native.crashcam_vulkan_create(cam, &sized, vulkan);
            });
        }

        /// <summary>Call on every frame; it paces itself. Whatever the result, pass a fence that is not 0 to
        /// vkQueueSubmit, with or after the commands, and then to <see cref="Submitted"/>.</summary>
        public Result Capture(VulkanPicture picture, out ulong fence, MaskRect[] masks = null, int? maskCount = null)
        {
            ulong given = 0;
            picture.StructSize = sizeof(VulkanPicture);
            picture.MaskCount = MaskRect.CountOf(masks, maskCount);
            using (Loan vulkan = Handle.Borrow())
            {
                fixed (MaskRect* pinned = masks)
                {
                    picture.Masks = pinned;
                    Result result =
                        vulkan.IsOff ? Result.Off : Native.crashcam_vulkan_capture(vulkan.Value, &picture, &given);
                    fence = given;
                    return result;
                }
            }
        }

        /// <summary>Says that the fence's vkQueueSubmit has succeeded.</summary>
        public Result Submitted(ulong fence)
        {
            using (Loan vulkan = Handle.Borrow())
            {
                return vulkan.IsOff ? Result.Off : Native.crashcam_vulkan_submitted(vulkan.Value, fence);
            }
        }

        /// <summary>Says that the fence's commands will never run.</summary>
        public Result Cancel(ulong fence)
        {
            using (Loan vulkan = Handle.Borrow())
            {
                return vulkan.IsOff ? Result.Off : Native.crashcam_vulkan_cancel(vulkan.Value, fence);
            }
        }

        /// <summary>Waits for the submitted frames, and hands them to the recorder.</summary>
        public Result Flush(TimeSpan timeout)
        {
            using (Loan vulkan = Handle.Borrow())
            {
                return vulkan.IsOff ? Result.Off
                    : Native.crashcam_vulkan_flush(vulkan.Value, Native.Milliseconds(timeout));
            }
        }

        /// <summary>Flushes and frees. After <see cref="Result.ErrorTimeout"/> nothing is freed yet.</summary>
        public Result Destroy(TimeSpan timeout) => DestroyWithin(timeout, Native.crashcam_vulkan_destroy);

        public override void Dispose() => Destroy(DisposeTimeout);
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_vulkan_create(IntPtr cam, VulkanOptions* options, IntPtr* vulkan);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_vulkan_capture(IntPtr vulkan, VulkanPicture* picture, ulong* fence);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_vulkan_submitted(IntPtr vulkan, ulong fence);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_vulkan_cancel(IntPtr vulkan, ulong fence);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_vulkan_flush(IntPtr vulkan, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_vulkan_destroy(IntPtr vulkan, uint timeoutMs);
    }
}
