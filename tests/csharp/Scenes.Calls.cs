// The calls of a game that lives, with good arguments and bad.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using Crashcam;
using static Game;

static partial class Scenes
{
    static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    struct Colour
    {
        public byte R, G, B, A;
    }

    static void Saves()
    {
        using (Recording cam = Start())
        {
            Play(cam, 1);
            cam.Mark("old", "before the discard");
            Thread.Sleep(5);
            cam.Discard();
            cam.SetPaused(true);
            Play(cam, 2);
            cam.SetPaused(false);
            cam.SetMasks(new[] { Secret });
            Play(cam);
            cam.Mark("löot", "鍵 \ud800 🚪");
            cam.Mark("long", new string('é', 100000));
            cam.SetTag("kept", "yes");
            cam.SetTag("removed", "no");
            cam.SetTag("removed", null);
            File.WriteAllText("sävë.txt", "slot 1");
            cam.AttachFile("sävë.txt");
            Saved saved = cam.Save("The door is stuck", "I pushed.\nThen I pulled.", Patience);
            Say("saved", saved.Result, saved.ClipPath);
            Stats stats = cam.Stats;
            Say("stats", stats.State, stats.FramesPresented, stats.MarksCut, stats.Encoder, Recording.Version);
        }
    }

    // Four frames in each form.
    static unsafe void Pictures()
    {
        using (Recording cam = Start())
        {
            var colours = new Colour[Width * Height];
            Play(cam, 4, () =>
            {
                for (int i = 0; i < colours.Length; i++)
                {
                    int at = ((Height - 1 - i / Width) * Width + i % Width) * 4;
                    colours[i] = new Colour { R = Bgra[at + 2], G = Bgra[at + 1], B = Bgra[at], A = 0 };
                }
                return cam.SubmitPixels(colours, Width, Height, PixelFormat.Rgba8, bottomUp: true);
            });
#if NETCOREAPP
            Play(cam, 4, () => cam.SubmitPixels(Bgra.AsSpan(), Width, Height));
#else
            Play(cam, 4, () => cam.WantsFrame() ? cam.SubmitPixels(Bgra, Width, Height) : Result.Off);
#endif
            foreach (int count in new[] { 1, 3 })
            {
                Play(cam, 4, () =>
                {
                    fixed (byte* data = Bgra)
                    {
                        var pixels = new Pixels { Data = (IntPtr)data, Width = Width, Height = Height };
                        return cam.SubmitPixels(pixels, new[] { Secret, new MaskRect(0, 0, 1, 1) }, count);
                    }
                });
            }
            cam.Save(Patience);
        }
    }

    static void Sound()
    {
        using (Recording cam = Start())
        {
            var clock = Stopwatch.StartNew();
            var samples = new short[2 * 22050];
            long done = 0;
            Play(cam, 25, () =>
            {
                int frames = (int)Math.Min(clock.ElapsedMilliseconds * 22050 / 1000 - done, 22050);
                for (int i = 0; i < frames; i++, done++)
                {
                    samples[2 * i] = (short)(16000 * Math.Sin(2 * Math.PI * 1000 * done / 22050));
                }
                cam.SubmitPixels(Bgra, Width, Height);
                return cam.SubmitAudio(samples, 2, 22050, 2 * frames);
            });
            cam.Save(Patience);
        }
    }

    static void Input()
    {
        using (Recording cam = Play(Start(), 2))
        {
            const PressState Down = PressState.Pressed;
            Say("results", new[]
            {
                cam.SetInputKeys("E"), cam.SubmitKey(InputKey.F1 + 4, Down), cam.SubmitPointer(0.5f, 0.5f),
                cam.SubmitButton(InputButton.Right, Down, 0.25f, 0.75f), cam.SubmitWheel(0, 1),
                cam.SubmitPadButton(1, PadButton.Start, Down), cam.SubmitPadAxis(1, PadAxis.RightY, -1),
                cam.SubmitAction("jümp", Down), cam.SubmitKey('q', Down), cam.SubmitTyping(), cam.SubmitFocusLost(),
            }.Distinct().Single());
            Play(cam, 2).Save(Patience);
        }
    }

    static void BadArguments()
    {
        using (Recording cam = Start())
        {
            Say("results",
                cam.SubmitPixels(new byte[Bgra.Length - 1], Width, Height),
                cam.SubmitPixels((byte[])null, Width, Height),
                cam.SubmitPixels(Bgra, Width, Height, PixelFormat.Rgba16F),
                cam.SubmitPixels(Bgra, int.MaxValue, int.MaxValue),
                cam.SubmitPixels(new bool[Width * Height], Width, Height, PixelFormat.Bgra8),
                cam.SubmitPixels(new ScriptFrame[1], Width, Height, PixelFormat.Bgra8),
                cam.SubmitAudio(new float[10], count: 12),
                cam.SubmitAudio(new float[10], channels: 0),
                cam.Mark("category", null),
                cam.ReportException(null).Result);
            Say("others", cam.SubmitPixels(Bgra, -Width, Height), cam.SetMasks(null, 1), cam.SetMasks(null),
                cam.SetTag(new string('k', Limits.MaxTagKey + 1), ""));
        }
    }

    // Whatever came of the start, and once more after the end.
    static void EveryCall()
    {
        Recording cam = Start();
        for (int round = 0; round < 2; round++, cam.Dispose())
        {
            cam.Heartbeat();
            Say("results", new[]
            {
                cam.SubmitPixels(Bgra, Width, Height), cam.SubmitAudio(new float[96]), cam.SetMasks(null),
                cam.SetPaused(false), cam.Discard(), cam.SetUploadAllowed(true), cam.Mark("a", "b"),
                cam.SetTag("a", "b"), cam.AttachFile("a"), cam.PrepareThread(), cam.SubmitTyping(),
            }.Distinct().Single());
        }
        cam.NoteFault(11);
        Say("rest", cam.WantsFrame(), cam.Stats.State, cam.Save().Result, cam.Save("a").Result,
            cam.ReportCrash().Result, cam.ReportException(new Exception()).Result,
            new GlCapture(cam, null).Capture(new GlPicture()));
        Say("described", cam.StartResult.Describe());
    }

    static void Garbage()
    {
        using (Recording cam = Start())
        {
            var colours = new Colour[Width * Height];
            var masks = new[] { Secret };
            var samples = new float[64];
            Action frame = () =>
            {
                cam.SetMasks(masks);
                cam.WantsFrame();
                cam.SubmitPixels(Bgra, Width, Height);
                cam.SubmitPixels(colours, Width, Height, PixelFormat.Rgba8);
                cam.SubmitAudio(samples);
                cam.Mark("frame", "é");
                cam.SubmitAction("jump", PressState.Pressed);
                cam.SubmitPointer(0.5f, 0.5f);
                cam.Heartbeat();
                Thread.Sleep(cam.Stats.State == RecordingState.Recording ? 1 : 2);
            };
            Say("bytes", Allocated(frame), Allocated(() => samples = new float[64]) > 0, cam.Stats.FramesCaptured > 1);
        }
    }

    static long Allocated(Action work)
    {
        work();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 200; i++)
        {
            work();
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    // Each recorder names its encoder, on a thread of the library's, which must not hold up the collector.
    static void Collections()
    {
        int main = Thread.CurrentThread.ManagedThreadId, heard = 0;
        Game.Options.Log = (level, message) =>
        {
            if (Thread.CurrentThread.ManagedThreadId != main)
            {
                Say("log", message);
                Thread.Sleep(50);
                Interlocked.Increment(ref heard);
                throw new InvalidOperationException("a logger that throws");
            }
        };
        using (Recording cam = Start())
        {
            Game.Options.Log = null;
            new Thread(() => { for (;; Thread.Sleep(5)) { GC.Collect(); } }) { IsBackground = true }.Start();
            WaitFor(() => Volatile.Read(ref heard) > 0);
            Process.GetProcessById(cam.Stats.RecorderPid).Kill();
            WaitFor(() => Volatile.Read(ref heard) > 1 && cam.Stats.State == RecordingState.Recording);
            Play(cam, 8, () => cam.SubmitPixels((byte[])Bgra.Clone(), Width, Height));
            GC.Collect();
            Say("saved", cam.Save(Patience).Result);
        }
    }

    static void DisposedWhileInUse()
    {
        for (int round = 0; round < 3; round++)
        {
            Recording cam = Start();
            var samples = new float[96000];
            Thread[] users = new Func<Result>[]
            {
                () => cam.SubmitAudio(samples), () => cam.SubmitPixels(Bgra, Width, Height), () => cam.Mark("a", "b"),
            }.Select(call => new Thread(() => { while (call() != Result.Off) { } })).ToArray();
            Array.ForEach(users, user => user.Start());
            WaitFor(() => cam.Stats.FramesCaptured > 0);
            cam.Dispose();
            Array.ForEach(users, user => user.Join());
        }
    }

    static void Consent()
    {
        using (Recording cam = Play(Start()))
        {
            cam.Save("first", timeout: Patience);
            cam.Save("second", timeout: Patience);
        }
        Report kept;
        using (Reports reports = Reports.Open(Game.Options.Directory))
        {
            foreach (Report report in reports)
            {
                Say("report", report.State, report.Reason, new FileInfo(report.ClipPath).Length == report.ClipBytes,
                    report.Folder.EndsWith(report.Id), (DateTimeOffset.Now - report.Time).Duration().TotalHours < 1);
            }
            Say("answers", reports[0].Delete(), reports[0].State, reports[1].Send());
            WaitFor(() => reports[1].State == ReportState.Sent);
            kept = reports[1];
        }
        Say("closed", kept.Delete());
    }
}
