// A native object that one thread may free while others are calling it.

using System;
using System.Threading;

namespace Crashcam
{
    // A SafeHandle would throw once it is closed, and would leave the freeing, which can take seconds, to the last
    // borrower, which may be the audio thread.
    internal sealed class Handle
    {
        private IntPtr value;
        private int borrowers;

        public void Open(IntPtr opened) => Volatile.Write(ref value, opened);

        /// <summary>Takes no lock and allocates nothing.</summary>
        public Loan Borrow()
        {
            // So that a stream of late calls cannot keep Close waiting.
            if (Volatile.Read(ref value) == IntPtr.Zero)
            {
                return default(Loan);
            }
            Interlocked.Increment(ref borrowers);
            return new Loan(this, Volatile.Read(ref value));
        }

        public void GiveBack() => Interlocked.Decrement(ref borrowers);

        /// <summary>Waits for the calls in progress, then frees the object, if it is open.</summary>
        public void Close(Action<IntPtr> free)
        {
            IntPtr closed = Interlocked.Exchange(ref value, IntPtr.Zero);
            if (closed != IntPtr.Zero)
            {
                SpinWait.SpinUntil(() => Volatile.Read(ref borrowers) == 0);
                free(closed);
            }
        }
    }

    internal struct Loan : IDisposable
    {
        private readonly Handle lender;

        public Loan(Handle lender, IntPtr value)
        {
            this.lender = lender;
            Value = value;
        }

        public IntPtr Value { get; }

        /// <summary>Then make no native call: the library itself may be missing.</summary>
        public bool IsOff => Value == IntPtr.Zero;

        public void Dispose() => lender?.GiveBack();
    }
}
