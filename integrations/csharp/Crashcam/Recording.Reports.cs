// The calls that ask for a report.

using System;
using System.Collections.Generic;
using System.Threading;

namespace Crashcam
{
    /// <summary>What came of asking for a report.</summary>
    public struct Saved
    {
        internal Saved(Result result, string clipPath)
        {
            Result = result;
            ClipPath = clipPath;
        }

        /// <summary>After <see cref="Result.ErrorTimeout"/> the report is still made.</summary>
        public Result Result { get; }

        /// <summary>Null unless the call waited, and there is a clip.</summary>
        public string ClipPath { get; }
    }

    public sealed unsafe partial class Recording
    {
        private delegate Result Request(IntPtr cam, uint timeoutMs, byte* path, UIntPtr pathSize);

        /// <summary>Makes a report now; recording goes on. With no timeout it does not wait.</summary>
        public Saved Save(TimeSpan timeout = default(TimeSpan)) => Ask(Native.crashcam_save, timeout);

        /// <summary>The same with a person's words, as from a "report a bug" form. Either may be null.</summary>
        public Saved Save(string title, string description = null, TimeSpan timeout = default(TimeSpan))
        {
            return Ask((cam, timeoutMs, path, pathSize) =>
            {
                using (var texts = new Utf8Pool())
                {
                    var words = new NativeWords
                    {
                        StructSize = sizeof(NativeWords),
                        Title = texts.Add(title),
                        Description = texts.Add(description),
                    };
                    return Native.crashcam_save_with_words(cam, &words, timeoutMs, path, pathSize);
                }
            }, timeout);
        }

        /// <summary>Ends the recording with a crash report. The death that follows makes no other.</summary>
        public Saved ReportCrash(TimeSpan timeout = default(TimeSpan)) => Ask(Native.crashcam_report_crash, timeout);

        /// <summary>Reports an exception that the game has caught. A fatal one ends the recording with a crash
        /// report. Any other makes a report as a save does, once in a window for one type and stack.</summary>
        public Saved ReportException(Exception exception, bool fatal = false, TimeSpan timeout = default(TimeSpan))
        {
            if (exception == null)
            {
                return ReportException(null, null, null, fatal, timeout);
            }
            var described = new ExceptionDescription(exception);
            return ReportException(described.Type, described.Message, described.Frames, fatal, timeout);
        }

        /// <summary>The same for an error of a script language. The innermost frame is first.</summary>
        public Saved ReportException(string type, string message, IReadOnlyList<ScriptFrame> frames,
            bool fatal = false, TimeSpan timeout = default(TimeSpan))
        {
            return Ask((cam, timeoutMs, path, pathSize) =>
            {
                using (var texts = new Utf8Pool())
                {
                    // One frame too many tells the library that the stack goes on.
                    int count = Math.Min(frames?.Count ?? 0, Limits.MaxExceptionFrames + 1);
                    NativeFrame* copies = stackalloc NativeFrame[Limits.MaxExceptionFrames + 1];
                    for (int i = 0; i < count; i++)
                    {
                        copies[i] = new NativeFrame
                        {
                            Function = texts.Add(frames[i].Function),
                            File = texts.Add(frames[i].File),
                            Line = Math.Max(frames[i].Line, 0),
                        };
                    }
                    var exception = new NativeException
                    {
                        StructSize = sizeof(NativeException),
                        Fatal = fatal ? 1 : 0,
                        Type = texts.Add(type),
                        Message = texts.Add(message),
                        ThreadName = texts.Add(Thread.CurrentThread.Name),
                        Frames = copies,
                        FrameCount = count,
                    };
                    return Native.crashcam_report_exception(cam, &exception, timeoutMs, path, pathSize);
                }
            }, timeout);
        }

        /// <summary>Before <see cref="ReportCrash"/>: the signal, or the Windows exception code, to name.</summary>
        public void NoteFault(uint signalOrException)
        {
            using (Loan cam = Handle.Borrow())
            {
                if (!cam.IsOff)
                {
                    Native.crashcam_note_fault(cam.Value, signalOrException);
                }
            }
        }

        /// <summary>With <see cref="Options.Stacks"/>, reserves the room in which an overflow of this thread's stack
        /// can be reported.</summary>
        public Result PrepareThread()
        {
            using (Loan cam = Handle.Borrow())
            {
                return cam.IsOff ? Result.Off : Native.crashcam_prepare_thread(cam.Value);
            }
        }

        private Saved Ask(Request request, TimeSpan timeout)
        {
            byte* path = stackalloc byte[Limits.PathSize];
            path[0] = 0;
            using (Loan cam = Handle.Borrow())
            {
                uint timeoutMs = Native.Milliseconds(timeout);
                Result result = cam.IsOff ? Result.Off : request(cam.Value, timeoutMs, path, (UIntPtr)Limits.PathSize);
                return new Saved(result, Utf8.ReadOrNull(path));
            }
        }
    }
}
