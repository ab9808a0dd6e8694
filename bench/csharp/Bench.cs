// What the C# binding adds to the C call; peer.c does the timing. Usage: Bench RUNTIME_NAME DIRECTORY.
using System;
using System.Runtime.InteropServices;
using Crashcam;

static unsafe class Bench
{
    const int Width = 1920, Height = 1080;

    delegate void Submit(int calls);

    [DllImport("bench_csharp_peer")]
    static extern void bench_compare(string runtime, IntPtr cam, Pixels* pixels, Submit submit);

    static void Main(string[] arguments)
    {
        var bgra = new byte[Width * Height * 4];
        new Random(1).NextBytes(bgra);
        using (var cam = Recording.Start(new Options { Directory = arguments[1] }))
        using (Loan native = cam.Handle.Borrow())
        {
            fixed (byte* data = bgra)
            {
                var pixels = new Pixels { Data = (IntPtr)data, Width = Width, Height = Height };
                pixels.StructSize = sizeof(Pixels);
                bench_compare(arguments[0], native.Value, &pixels, calls =>
                {
                    for (int i = 0; i < calls; i++)
                    {
                        cam.SubmitPixels(bgra, Width, Height);
                    }
                });
            }
        }
    }
}
