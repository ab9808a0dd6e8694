// Capture from OpenGL and OpenGL ES: crashcam_gl.h.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    /// <summary>With neither a framebuffer nor a texture, the picture is the window's back buffer.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct GlPicture
    {
        internal int StructSize;
        public PixelColorSpace ColorSpace;
        public int Width, Height;
        /// <summary>A framebuffer object, whose GL_COLOR_ATTACHMENT0 is the picture.</summary>
        public uint Framebuffer;
        /// <summary>Or level 0 of a GL_TEXTURE_2D that can be rendered to; this saves a copy.</summary>
        public uint Texture;
        private int topDown;
        private readonly int reserved;
        internal MaskRect* Masks;
        internal int MaskCount;
        public WindowKind WindowKind;
        /// <summary>Needed only with several windows, or to excuse a hang while minimised.</summary>
        public ulong Window;

        /// <summary>Row 0 is the top of the picture, not the bottom.</summary>
        public bool TopDown { get => topDown != 0; set => topDown = value ? 1 : 0; }
    }

    /// <summary>One for each context that presents. Make every call with that context current.</summary>
    public sealed unsafe class GlCapture : GraphicsCapture
    {
        [UnmanagedFunctionPointer(Native.C)]
        private delegate IntPtr Loader(byte* name);

        private static readonly Loader Load = OnLoad;

        // The library's loader has no user data, and is called only during the constructor.
        [ThreadStatic]
        private static Func<string, IntPtr> gamesLoader;

        /// <summary>Takes a loader such as SDL_GL_GetProcAddress. It compiles shaders, so call it while
        /// loading.</summary>
        public GlCapture(
            Recording recording, Func<string, IntPtr> getProcAddress, Conversion convert = Conversion.Auto)
        {
            gamesLoader = getProcAddress;
            Create(recording, (cam, gl) =>
            {
                var options = new NativeGlOptions
                {
                    StructSize = sizeof(NativeGlOptions),
                    Convert = convert,
                    GetProcAddress = Marshal.GetFunctionPointerForDelegate(Load),
                };
                return Native.crashcam_gl_create(cam, &options, gl);
            });
            gamesLoader = null;
        }

        /// <summary>Call on every frame, after its last draw and before the swap; it paces itself.</summary>
        public Result Capture(GlPicture picture, MaskRect[] masks = null, int? maskCount = null)
        {
            picture.StructSize = sizeof(GlPicture);
            picture.MaskCount = MaskRect.CountOf(masks, maskCount);
            using (Loan gl = Handle.Borrow())
            {
                fixed (MaskRect* pinned = masks)
                {
                    picture.Masks = pinned;
                    return gl.IsOff ? Result.Off : Native.crashcam_gl_capture(gl.Value, &picture);
                }
            }
        }

        /// <summary>Hands over the frames that the GPU has finished. Call it after every swap.</summary>
        public Result Poll()
        {
            using (Loan gl = Handle.Borrow())
            {
                return gl.IsOff ? Result.Off : Native.crashcam_gl_poll(gl.Value);
            }
        }

        /// <summary>Disposes of it with no GL call, for a context that is lost or not current.</summary>
        public void Abandon() => Handle.Close(Native.crashcam_gl_abandon);

        public override void Dispose() => Handle.Close(Native.crashcam_gl_destroy);

        [MonoPInvokeCallback(typeof(Loader))]
        private static IntPtr OnLoad(byte* name)
        {
            try
            {
                return gamesLoader(Utf8.Read(name));
            }
            catch (Exception)
            {
                // Some loaders throw for a function that the driver lacks, and nothing may unwind through C.
                return IntPtr.Zero;
            }
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeGlOptions
    {
        public int StructSize;
        public Conversion Convert;
        public IntPtr GetProcAddress;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_gl_create(IntPtr cam, NativeGlOptions* options, IntPtr* gl);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_gl_capture(IntPtr gl, GlPicture* picture);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result crashcam_gl_poll(IntPtr gl);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_gl_destroy(IntPtr gl);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void crashcam_gl_abandon(IntPtr gl);
    }
}
