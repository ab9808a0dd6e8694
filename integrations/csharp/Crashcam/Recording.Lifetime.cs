// A recording's beginning, and its ends: Dispose, the end of the process, and an unhandled exception.

using System;
using System.Threading;

namespace Crashcam
{
    public sealed unsafe partial class Recording
    {
        // So that a later handler of the game's finds the report, and a snapshot is up to date.
        private static readonly TimeSpan LastWait = TimeSpan.FromSeconds(3);
        private static readonly TimeSpan LingerTime = TimeSpan.FromSeconds(5);

        private static Recording lastToLinger;

        // After a Dispose that may be part of a crash, the recording waits here, paused, for the exception.
        private readonly Handle lingering = new Handle();
        private FinallyBlocks disposers;
        private Timer lingerTimer;
        private bool watchesExceptions;

        /// <summary>Starts the recorder process, or joins <c>crashcam run</c>. It never gives null: a game that
        /// cannot be recorded runs on.</summary>
        public static Recording Start(Options options)
        {
            Interlocked.Exchange(ref lastToLinger, null)?.Stop();
            options = options ?? new Options();
            var recording = new Recording(new Log(options.Log));
            recording.StartResult = recording.Begin(options);
            return recording;
        }

        /// <summary>A clean end, with no report. It waits for calls on other threads, and up to 5 s for saves. An
        /// unhandled exception that leaves a <c>using</c> block is still reported.</summary>
        public void Dispose()
        {
            Handle.Close(cam =>
            {
                disposers = watchesExceptions ? FinallyBlocks.OnThisStack() : null;
                if (disposers == null)
                {
                    End(cam);
                    return;
                }
                Native.crashcam_set_paused(cam, Native.Bool(true));
                lingering.Open(cam);
                lastToLinger = this;
                lingerTimer = new Timer(_ => lingering.Close(End), null, LingerTime, Timeout.InfiniteTimeSpan);
            });
        }

        private Result Begin(Options options)
        {
            IntPtr cam = IntPtr.Zero;
            Result result;
            using (var texts = new Utf8Pool())
            {
                NativeOptions native = options.ToNative(texts);
                Log.Connect(&native);
                try
                {
                    result = Native.crashcam_start(&native, &cam);
                }
                catch (Exception e) when (Native.IsMissing(e))
                {
                    result = Result.ErrorLibrary;
                    Log.Write(LogLevel.Error, "not recording: the native library cannot be loaded: " + e.Message);
                }
            }
            if (result != Result.Ok)
            {
                Log.Disconnect();
                return result;
            }
            Id = Utf8.Read(Native.crashcam_id(cam));
            Handle.Open(cam);
            // These also keep the recording from the collector.
            AppDomain.CurrentDomain.ProcessExit += OnProcessExit;
            AppDomain.CurrentDomain.DomainUnload += OnDomainUnload;
            watchesExceptions = options.ReportUnhandledExceptions;
            if (watchesExceptions)
            {
                AppDomain.CurrentDomain.UnhandledException += OnUnhandledException;
            }
            return result;
        }

        private void Stop()
        {
            Handle.Close(End);
            lingering.Close(End);
        }

        private void End(IntPtr cam)
        {
            AppDomain.CurrentDomain.UnhandledException -= OnUnhandledException;
            Native.crashcam_stop(cam);
            AppDomain.CurrentDomain.ProcessExit -= OnProcessExit;
            AppDomain.CurrentDomain.DomainUnload -= OnDomainUnload;
            lingerTimer?.Dispose();
            Log.Disconnect();
        }

        private void OnProcessExit(object sender, EventArgs e)
        {
            lingering.Close(End);
            // Any other status is left to the recorder, which makes an `exit` report.
            if (Environment.ExitCode == 0)
            {
                Handle.Close(End);
            }
        }

        // Unity's editor unloads the game's code and lives on, and the library must not call into that.
        private void OnDomainUnload(object sender, EventArgs e) => Stop();

        private void OnUnhandledException(object sender, UnhandledExceptionEventArgs e)
        {
            try
            {
                // Other languages can throw any object.
                var exception = e.ExceptionObject as Exception ??
                    new InvalidOperationException("A " + e.ExceptionObject?.GetType() + " was thrown.");
                if (e.IsTerminating && disposers != null)
                {
                    lingering.Close(disposers.RanFor(exception) ? (Action<IntPtr>)Handle.Open : End);
                }
                ReportException(exception, e.IsTerminating, e.IsTerminating ? LastWait : TimeSpan.Zero);
            }
            catch (OutOfMemoryException)
            {
                // The recorder sees the death all the same.
            }
        }
    }
}
