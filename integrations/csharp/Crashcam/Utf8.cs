// Strings on their way to and from C. They are held outside the managed heap, so a mark makes no garbage.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Crashcam
{
    // The runtimes' own marshalling differs: it is not UTF-8 on every Windows, and Mono's throws for half a surrogate
    // pair.
    internal unsafe struct Utf8 : IDisposable
    {
        // Past each of the library's limits, so that it still sees a text that is too long.
        private const int MostChars = 8192;

        public Utf8(string text)
        {
            Bytes = null;
            if (text != null)
            {
                int chars = Math.Min(text.Length, MostChars);
                Bytes = (byte*)Marshal.AllocHGlobal((3 * chars) + 1);
                fixed (char* source = text)
                {
                    Bytes[Encoding.UTF8.GetBytes(source, chars, Bytes, 3 * chars)] = 0;
                }
            }
        }

        public byte* Bytes { get; }

        public static string Read(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        public static string ReadOrNull(byte* text) => text[0] == 0 ? null : Read(text);

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Bytes);
    }

    /// <summary>The strings of one struct.</summary>
    internal sealed unsafe class Utf8Pool : IDisposable
    {
        private readonly List<Utf8> texts = new List<Utf8>();

        public byte* Add(string text)
        {
            var added = new Utf8(text);
            texts.Add(added);
            return added.Bytes;
        }

        public void Dispose() => texts.ForEach(text => text.Dispose());
    }
}
