// Passes the library's messages, and the binding's own, to the game.

using System;
using System.Runtime.InteropServices;

namespace Crashcam
{
    internal sealed unsafe class Log
    {
        // Static, so that the collector never takes it from under the library.
        private static readonly Callback Receive = OnMessage;

        private readonly Action<LogLevel, string> write;
        private GCHandle self;

        public Log(Action<LogLevel, string> write)
        {
            this.write = write ?? ToStandardError;
        }

        [UnmanagedFunctionPointer(Native.C)]
        private delegate void Callback(IntPtr userData, LogLevel level, byte* message);

        public void Connect(NativeOptions* options)
        {
            self = GCHandle.Alloc(this);
            options->LogCallback = Marshal.GetFunctionPointerForDelegate(Receive);
            options->LogUserData = GCHandle.ToIntPtr(self);
        }

        /// <summary>Once the library can no longer call.</summary>
        public void Disconnect() => self.Free();

        public void Write(LogLevel level, string message)
        {
            try
            {
                write(level, message);
            }
            catch (Exception)
            {
                // Nothing may unwind through C, and there is no other log to tell.
            }
        }

        private static void ToStandardError(LogLevel level, string message)
        {
            if (level != LogLevel.Info)
            {
                Console.Error.WriteLine("crashcam: " + message);
            }
        }

        [MonoPInvokeCallback(typeof(Callback))]
        private static void OnMessage(IntPtr userData, LogLevel level, byte* message) =>
            ((Log)GCHandle.FromIntPtr(userData).Target).Write(level, Utf8.Read(message));
    }
}
