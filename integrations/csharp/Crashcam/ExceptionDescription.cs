// Turns an exception into a type, a message and frames with the names that the programmer wrote.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;

namespace Crashcam
{
    /// <summary>One frame of a script or a managed language. Null and 0 mean unknown.</summary>
    public struct ScriptFrame
    {
        public ScriptFrame(string function, string file = null, int line = 0)
        {
            Function = function;
            File = file;
            Line = line;
        }

        public string Function { get; }
        public string File { get; }
        public int Line { get; }
    }

    internal sealed class ExceptionDescription
    {
        private const int MostCauses = 8;

        public ExceptionDescription(Exception exception)
        {
            // The runtime's wrappers would make one group of every bug, so the cause is reported, on their stacks.
            var stacks = new Stack<Exception>();
            stacks.Push(exception);
            while (IsWrapper(exception) && exception.InnerException != null && stacks.Count < MostCauses)
            {
                exception = exception.InnerException;
                stacks.Push(exception);
            }
            Type = NameOf(exception.GetType());
            Message = MessageOf(exception);
            Exception cause = exception.InnerException;
            for (int i = 0; cause != null && i < MostCauses; i++, cause = cause.InnerException)
            {
                Message += " ---> " + NameOf(cause.GetType()) + ": " + MessageOf(cause);
            }
            try
            {
                foreach (Exception thrown in stacks)
                {
                    Add(new StackTrace(thrown, true));
                }
                if (Frames.Count == 0)
                {
                    // It was never thrown, so the place is the one that reports it.
                    Add(new StackTrace(true));
                }
            }
            catch (Exception)
            {
                // Reflection fails where an assembly is missing, which may be the very crash. The inner frames stay.
            }
        }

        public string Type { get; }
        public string Message { get; }
        public List<ScriptFrame> Frames { get; } = new List<ScriptFrame>();

        private static bool IsWrapper(Exception e) =>
            e is TargetInvocationException || e is TypeInitializationException || e is AggregateException;

        private static string MessageOf(Exception exception)
        {
            try
            {
                return exception.Message;
            }
            catch (Exception)
            {
                // The property is the game's own code.
                return null;
            }
        }

        // Without the classes that the compiler makes for lambdas, iterators and async methods.
        private static string NameOf(Type type)
        {
            if (type.IsNested && type.Name[0] == '<')
            {
                return NameOf(type.DeclaringType);
            }
            string outer = type.IsNested ? NameOf(type.DeclaringType) : type.Namespace;
            return (string.IsNullOrEmpty(outer) ? "" : outer + ".") + type.Name.Split('`')[0];
        }

        // The compiler numbers what it makes, which would give a bug another fingerprint after any edit. Its names
        // are such as <Load>d__3.MoveNext, <Load>b__3_0 for a lambda, and <Load>g__Parse|3_1 for a local function.
        private static string NameOf(MethodBase method)
        {
            Type type = method.DeclaringType;
            string name = type != null && type.Name[0] == '<' && method.Name == "MoveNext" ? type.Name : method.Name;
            if (name.Length > 0 && name[0] == '<')
            {
                int local = name.IndexOf(">g__", StringComparison.Ordinal);
                string inner = local < 0 ? "" : "." + name.Substring(local + ">g__".Length).Split('|')[0];
                name = name.TrimStart('<').Split('>')[0] + inner;
            }
            return type == null ? name : NameOf(type) + "." + name;
        }

        // What carries an exception from one await to the next, and the binding itself.
        private static bool IsPlumbing(Type type) =>
            type != null && (type.Namespace == "System.Runtime.CompilerServices" ||
                type.Namespace == "System.Runtime.ExceptionServices" ||
                type == typeof(Recording) || type == typeof(ExceptionDescription));

        private void Add(StackTrace trace)
        {
            foreach (StackFrame frame in trace.GetFrames() ?? Array.Empty<StackFrame>())
            {
                MethodBase method = frame?.GetMethod();
                if (method != null && !IsPlumbing(method.DeclaringType))
                {
                    // Without symbols, Mono gives a module's id in place of a file.
                    int line = frame.GetFileLineNumber();
                    Frames.Add(new ScriptFrame(NameOf(method), line > 0 ? frame.GetFileName() : null, line));
                }
            }
        }
    }
}
