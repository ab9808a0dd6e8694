// A game with no window: a beam sweeps, a horn sounds, a chat box is kept private, and after two seconds a ship
// that nobody has listed comes in. Its report appears in crashes/reports.
using Crashcam;

static class Lighthouse
{
    const int Width = 640, Height = 360, Fps = 30, SampleRate = 48000;

    static readonly uint[] Picture = new uint[Width * Height];
    static readonly float[] Sound = new float[SampleRate / Fps];
    static readonly Dictionary<string, int> Berths = new() { ["Albatross"] = 1 };

    static void Main()
    {
        using var cam = Recording.Start(new Options { Directory = "crashes", Width = Width, Height = Height });
        cam.SetMasks(new[] { MaskRect.FromPixels(400, 280, 200, 60, Width, Height) });
        cam.SetTag("level", "north cape");
        for (int frame = 0; ; frame++)
        {
            Draw(frame);
            cam.SubmitPixels(Picture, Width, Height, PixelFormat.Bgra8);
            Mix(frame);
            cam.SubmitAudio(Sound, channels: 1, SampleRate);
            if (frame == Fps || frame == 2 * Fps)
            {
                string ship = frame == Fps ? "Albatross" : "Mary Celeste";
                cam.Mark("harbour", $"{ship} comes in");
                Console.WriteLine($"{ship} takes berth {FindBerth(ship)}");
            }
            Thread.Sleep(1000 / Fps);
        }
    }

    static int FindBerth(string ship)
    {
        return Berths[ship];
    }

    static void Draw(int frame)
    {
        Fill(0, 0, Width, Height, 0x406080);
        Fill(frame * 8 % (Width - 80), 60, 80, 120, 0xf0e040);
        Fill(400, 280, 200, 60, 0xff00ff); // The chat box.
    }

    static void Fill(int left, int top, int width, int height, uint colour)
    {
        for (int y = top; y < top + height; y++)
        {
            Array.Fill(Picture, colour, y * Width + left, width);
        }
    }

    static void Mix(int frame)
    {
        for (int i = 0; i < Sound.Length; i++)
        {
            Sound[i] = 0.4f * MathF.Sin(MathF.Tau * 220 * (frame * Sound.Length + i) / SampleRate);
        }
    }
}
