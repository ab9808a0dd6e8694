// What the captures of all graphics APIs share.

using System;

namespace Crashcam
{
    /// <summary>Where a picture is shrunk and converted.</summary>
    public enum Conversion
    {
        /// <summary>On the CPU for a software renderer, else on the GPU.</summary>
        Auto = 0,
        Gpu = 1,
        Cpu = 2,
    }

    /// <summary>Dispose of it before or after its recording. It has no finalizer, since only the game knows when
    /// and on which thread its device may be used.</summary>
    public abstract unsafe class GraphicsCapture : IDisposable
    {
        internal static readonly TimeSpan DisposeTimeout = TimeSpan.FromSeconds(5);

        internal GraphicsCapture()
        {
        }

        internal delegate Result Creator(IntPtr cam, IntPtr* capture);

        /// <summary>Unless it is <see cref="Result.Ok"/>, every call gives <see cref="Result.Off"/>.</summary>
        public Result CreateResult { get; private set; } = Result.Off;

        internal Handle Handle { get; } = new Handle();

        public abstract void Dispose();

        internal void Create(Recording recording, Creator create)
        {
            using (Loan cam = recording?.Handle.Borrow() ?? default(Loan))
            {
                try
                {
                    IntPtr capture = IntPtr.Zero;
                    CreateResult = cam.IsOff ? Result.Off : create(cam.Value, &capture);
                    Handle.Open(capture);
                }
                catch (Exception e) when (Native.IsMissing(e))
                {
                    CreateResult = Result.ErrorLibrary;
                    recording.Log.Write(LogLevel.Error, "this system has no " + GetType().Name);
                }
            }
        }

        internal Result DestroyWithin(TimeSpan timeout, Func<IntPtr, uint, Result> destroy)
        {
            Result result = Result.Off;
            Handle.Close(capture =>
            {
                result = destroy(capture, Native.Milliseconds(timeout));
                if (result == Result.ErrorTimeout)
                {
                    Handle.Open(capture);
                }
            });
            return result;
        }
    }
}
