// Mono, and any async method, runs `finally` blocks before it finds an exception unhandled. So Dispose, at the end of
// a `using`, may be the first sign of a crash, and no runtime tells it so.

using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Crashcam
{
    /// <summary>The methods on a stack whose `finally` blocks may be running ahead of an unhandled exception.</summary>
    internal sealed class FinallyBlocks
    {
        private static readonly bool IsMono = Type.GetType("Mono.Runtime") != null;

        private readonly MethodBase[] methods;

        private FinallyBlocks(MethodBase[] methods)
        {
            this.methods = methods;
        }

        /// <summary>Null if the caller's stack has none.</summary>
        public static FinallyBlocks OnThisStack()
        {
            MethodBase[] methods = FramesOf(new StackTrace()).Select(frame => frame.GetMethod())
                .Where(method => (IsMono || IsAsync(method)) && BlocksOf(method).Length > 0).ToArray();
            return methods.Length > 0 ? new FinallyBlocks(methods) : null;
        }

        /// <summary>Whether it came out of a `try` of theirs, and not from code that ran after one.</summary>
        public bool RanFor(Exception exception) =>
            FramesOf(new StackTrace(exception)).Any(frame => methods.Contains(frame.GetMethod()) &&
                BlocksOf(frame.GetMethod()).Any(block => Guards(block, frame.GetILOffset())));

        private static StackFrame[] FramesOf(StackTrace trace) =>
            (trace.GetFrames() ?? Array.Empty<StackFrame>()).Where(frame => frame?.GetMethod() != null).ToArray();

        private static bool IsAsync(MethodBase method) =>
            typeof(IAsyncStateMachine).IsAssignableFrom(method.DeclaringType);

        private static bool Guards(ExceptionHandlingClause block, int offset) =>
            offset == StackFrame.OFFSET_UNKNOWN ||
            (offset >= block.TryOffset && offset < block.TryOffset + block.TryLength);

        private static ExceptionHandlingClause[] BlocksOf(MethodBase method)
        {
            try
            {
                return method.GetMethodBody()?.ExceptionHandlingClauses
                    .Where(clause => clause.Flags == ExceptionHandlingClauseOptions.Finally).ToArray() ??
                    Array.Empty<ExceptionHandlingClause>();
            }
            catch (Exception)
            {
                // It was compiled ahead of time, made at run time, or names a type that cannot be loaded.
                return Array.Empty<ExceptionHandlingClause>();
            }
        }
    }
}
