// The graphics APIs: OpenGL in a real context, and the others as far as they go without a device.
using System;
using System.Runtime.InteropServices;
using Crashcam;
using static Game;

static partial class Scenes
{
    const string Egl = "libEGL.so.1";

    [DllImport(Egl)] static extern IntPtr eglGetProcAddress(string name);
    [DllImport(Egl)] static extern IntPtr eglGetPlatformDisplay(int platform, IntPtr display, IntPtr attributes);
    [DllImport(Egl)] static extern int eglInitialize(IntPtr display, IntPtr major, IntPtr minor);
    [DllImport(Egl)] static extern IntPtr eglCreateContext(IntPtr display, IntPtr config, IntPtr share, int[] list);
    [DllImport(Egl)] static extern int eglMakeCurrent(IntPtr display, IntPtr draw, IntPtr read, IntPtr context);

    delegate void GenTextures(int count, out uint name);
    delegate void BindTexture(int target, uint name);
    delegate void TexImage2D(int target, int level, int inner, int w, int h, int edge, int kind, int type, byte[] b);
    delegate void Finish();

    static T Gl<T>() => Marshal.GetDelegateForFunctionPointer<T>(eglGetProcAddress("gl" + typeof(T).Name));

    static void OpenGl()
    {
        const int Surfaceless = 0x31dd, Version = 0x3098, None = 0x3038;
        const int Texture2D = 0xde1, Rgba = 0x1908, Bytes = 0x1401;
        IntPtr zero = IntPtr.Zero, display = eglGetPlatformDisplay(Surfaceless, zero, zero);
        eglInitialize(display, zero, zero);
        eglMakeCurrent(display, zero, zero, eglCreateContext(display, zero, zero, new[] { Version, 3, None }));
        uint texture;
        Gl<GenTextures>()(1, out texture);
        Gl<BindTexture>()(Texture2D, texture);
        var picture = new GlPicture { Texture = texture, Width = Width, Height = Height, TopDown = true };
        using (Recording cam = Start())
        using (var gl = new GlCapture(cam, eglGetProcAddress))
        {
            Say("created", gl.CreateResult);
            Play(cam, 8, () =>
            {
                Gl<TexImage2D>()(Texture2D, 0, Rgba, Width, Height, 0, Rgba, Bytes, Bgra);
                Result result = gl.Capture(picture, new[] { Secret });
                Gl<Finish>()();
                return result == Result.Ok ? gl.Poll() : result;
            });
            cam.Save(Patience);
        }
    }

    static void NoDevice()
    {
        using (Recording cam = Start())
        using (var gl = new GlCapture(cam, name => throw new EntryPointNotFoundException()))
        using (var vulkan = new VulkanCapture(cam, new VulkanOptions()))
        using (var d3d11 = new D3D11Capture(cam, IntPtr.Zero))
        using (var d3d12 = new D3D12Capture(cam, IntPtr.Zero))
        {
            ulong fence, ticket;
            Say("created", gl.CreateResult, vulkan.CreateResult, d3d11.CreateResult, d3d12.CreateResult);
            Say("captured", gl.Capture(new GlPicture()), vulkan.Capture(new VulkanPicture(), out fence),
                d3d11.Capture(new D3D11Picture()), d3d12.Capture(new D3D12Picture(), out ticket), fence, ticket);
        }
    }
}
