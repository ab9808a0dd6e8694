// The ways in which a managed game ends, and the exceptions that it survives.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Crashcam;
using static Game;

static partial class Scenes
{
    class Door<T>
    {
        public string Key = null;

        [MethodImpl(MethodImplOptions.NoInlining)]
        public int Open() => Key.Length;
    }

    class Rude : Exception
    {
        public override string Message => throw new NotSupportedException();
    }

    [DllImport("libc")]
    static extern IntPtr strlen(IntPtr text);

    static void Contract()
    {
        var cam = Recording.Start(new Options { Directory = Game.Options.Directory });
        Play(cam);
        cam.Mark("loot", "opened the chest");
        cam = null;
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Say("length", new Door<int>().Open()); // the fatal call
    }

    static void InsideUsing()
    {
        using (Play(Start()))
        {
            Say("length", new Door<int>().Open());
        }
    }

    static async Task PlayAsync()
    {
        using (Play(Start()))
        {
            await Task.Yield();
            Say("length", new Door<int>().Open());
        }
    }

    // What the compiler makes of an async Main.
    static void InsideAsyncUsing() => PlayAsync().GetAwaiter().GetResult();

    static void AfterUsing()
    {
        using (Play(Start()))
        {
            Say("playing");
        }
        Say("length", new Door<int>().Open());
    }

    static async Task PlayAndStop()
    {
        using (Play(Start()))
        {
            await Task.Yield();
        }
    }

    static void KilledLongAfterUsing()
    {
        PlayAndStop().Wait();
        WaitFor(() => System.IO.Directory.GetFiles(Game.Options.Directory + "/rings", "*.ring").Length == 0);
        System.Diagnostics.Process.GetCurrentProcess().Kill();
    }

    static void OnAThread()
    {
        Play(Start());
        var loader = new Thread(() => throw new FormatException("dör 🚪", new KeyNotFoundException("no key")));
        loader.Name = "loader";
        loader.Start();
        Thread.Sleep(Timeout.Infinite);
    }

    static async Task Load()
    {
        await Task.Yield();
        Say("value", new Dictionary<int, int>()[7]);
    }

    static void InATask()
    {
        Play(Start());
        Load().Wait();
    }

    static void WithABrokenMessage()
    {
        using (Recording cam = Play(Start()))
        {
            cam.ReportException(new Rude(), fatal: true);
        }
    }

    static void Caught()
    {
        Recording cam = Play(Start());
        for (int i = 0; i < 20; i++)
        {
            try
            {
                new Door<int>().Open();
            }
            catch (NullReferenceException)
            {
                Say("caught", i);
            }
        }
        Play(cam);
    }

    static void Reported()
    {
        using (Recording cam = Play(Start()))
        {
            for (int i = 0; i < 2; i++)
            {
                try
                {
                    new Door<int>().Open();
                }
                catch (NullReferenceException e)
                {
                    Saved saved = cam.ReportException(e, timeout: Patience);
                    Say("saved", saved.Result, saved.ClipPath ?? "none");
                }
            }
            cam.ReportException("KeyError", "no key", new[] { new ScriptFrame("open_door", "lua/door.lua", 12) });
        }
    }

    static void InNativeCode()
    {
        Play(Start());
        strlen((IntPtr)0x28);
    }

    static void ByItsOwnReport()
    {
        Recording cam = Play(Start());
        Say("prepared", cam.PrepareThread());
        cam.NoteFault(8);
        Say("saved", cam.ReportCrash(Patience).ClipPath);
        Say("id", cam.Id);
        Environment.Exit(3);
    }

    static void WithAStatus()
    {
        Play(Start());
        Environment.Exit(3);
    }
}
