// The test game, for Mono and .NET. Usage: Game SCENE DIRECTORY [OPTION=VALUE...], where a scene is a method of
// Scenes. It draws the frame's number and a magenta secret as tests/games/game.c does, and prints "name value" lines.
using System;
using System.Globalization;
using System.Reflection;
using System.Threading;
using Crashcam;

static class Game
{
    public const int Width = 320, Height = 180;
    public static readonly MaskRect Secret = MaskRect.FromPixels(200, 140, 40, 20, Width, Height);
    public static readonly Options Options = new Options { Width = Width, Height = Height, Encoder = "software" };
    public static readonly byte[] Bgra = new byte[Width * Height * 4];
    static int frame;

    static void Main(string[] arguments)
    {
        Options.Directory = arguments[1];
        for (int i = 2; i < arguments.Length; i++)
        {
            Set(arguments[i].Split('=')[0], arguments[i].Split('=')[1]);
        }
        // Through a delegate, since reflection would wrap what the scene throws.
        ((Action)Delegate.CreateDelegate(typeof(Action), typeof(Scenes), arguments[0]))();
    }

    static void Set(string name, string value)
    {
        PropertyInfo option = typeof(Options).GetProperty(name);
        Type type = option.PropertyType;
        option.SetValue(Options, type == typeof(TimeSpan) ? TimeSpan.FromMilliseconds(int.Parse(value))
            : type.IsEnum ? Enum.Parse(type, value) : Convert.ChangeType(value, type, CultureInfo.InvariantCulture));
    }

    public static void Say(string name, params object[] values) =>
        Console.WriteLine(name + " " + string.Join(" ", values));

    public static void WaitFor(Func<bool> condition)
    {
        if (!SpinWait.SpinUntil(() => { Thread.Sleep(5); return condition(); }, 60000))
        {
            throw new TimeoutException();
        }
    }

    public static Recording Start()
    {
        Recording cam = Recording.Start(Options);
        WaitFor(() => cam.Stats.State != RecordingState.Starting);
        Say("start", cam.StartResult);
        return cam;
    }

    /// <summary>Each of the frames is due.</summary>
    public static Recording Play(Recording cam, int frames = 8, Func<Result> submit = null)
    {
        for (int i = 0; i < frames; i++)
        {
            Thread.Sleep(40);
            Draw(++frame);
            Result result = submit == null ? cam.SubmitPixels(Bgra, Width, Height) : submit();
            if (result != Result.Ok)
            {
                Say("refused", result);
            }
        }
        return cam;
    }

    public static void Draw(int number)
    {
        int code = number | (((number ^ number >> 4 ^ number >> 8 ^ number >> 12 ^ 5) & 15) << 16);
        Fill(0, 0, Width, Height, 0x404040);
        for (int bit = 0; bit < 20; bit++)
        {
            Fill(bit * Width / 20, 0, Width / 20, Height / 8, (code >> bit & 1) == 1 ? 0xffffff : 0x404040);
        }
        Fill(4, 36, 32, 36, 0xff0000);
        Fill(200, 140, 40, 20, 0xff00ff);
    }

    static void Fill(int left, int top, int width, int height, int rgb)
    {
        for (int i = 0; i < width * height * 3; i++)
        {
            Bgra[((top + i / 3 / width) * Width + left + i / 3 % width) * 4 + i % 3] = (byte)(rgb >> i % 3 * 8);
        }
    }
}
