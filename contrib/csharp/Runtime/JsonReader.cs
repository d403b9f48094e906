using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Racekit.Thin
{
    /// <summary>
    /// Reads the protocol's JSON in place, since engines have no parser in common that works without reflection.
    /// Null is read as the zero of any type. It throws a FormatException at what it cannot read.
    /// </summary>
    sealed class JsonReader
    {
        const int MaxDepth = 64, MaxKnownKeys = 512, MaxKnownKeyBytes = 32;

        readonly Dictionary<int, string> knownKeys = new Dictionary<int, string>(); // by hash, so that a key makes no garbage
        byte[] bytes;
        int at, end;

        /// <summary>Of the field that <see cref="NextField"/> has come to.</summary>
        public string Key { get; private set; }

        public void Reset(ArraySegment<byte> message)
        {
            bytes = message.Array;
            at = message.Offset;
            end = at + message.Count;
        }

        /// <summary>Comes to an object's first field, or to the next once a value has been read. It is false at the object's end.</summary>
        public bool NextField(ref bool begun)
        {
            if (!NextItem(ref begun, '{', '}')) return false;
            Key = ReadKey();
            Expect(':');
            return true;
        }

        /// <summary>Does for a list what <see cref="NextField"/> does for an object.</summary>
        public bool NextElement(ref bool begun) => NextItem(ref begun, '[', ']');

        public T[] List<T>(Func<JsonReader, T> readElement)
        {
            var elements = new List<T>();
            for (bool begun = false; NextElement(ref begun);) elements.Add(readElement(this));
            return elements.ToArray();
        }

        public bool Null() => Take("null");

        public bool Bool()
        {
            if (Take("true")) return true;
            if (Take("false") || Null()) return false;
            throw Expected("true or false");
        }

        public double Number()
        {
            if (Null()) return 0;
            int start = at;
            while (at < end && "+-.0123456789Ee".IndexOf((char)bytes[at]) >= 0) at++;
            double number;
            if (TryInteger(start, out number)) return number;
            string text = Encoding.UTF8.GetString(bytes, start, at - start);
            if (double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out number) && Numbers.IsFinite(number)) return number;
            throw Expected("a number");
        }

        public int Int() => Numbers.Round(Number(), int.MaxValue);

        /// <summary>Reads a time in ms.</summary>
        public double Seconds() => Number() / 1000;

        public string Text()
        {
            if (Null()) return "";
            int start = PassText();
            return Unescape(Encoding.UTF8.GetString(bytes, start, at - 1 - start));
        }

        public void Skip(int depth = 0)
        {
            if (depth > MaxDepth) throw Expected("less nesting");
            bool begun = false;
            switch (Peek())
            {
                case '{':
                    while (NextField(ref begun)) Skip(depth + 1);
                    break;
                case '[':
                    while (NextElement(ref begun)) Skip(depth + 1);
                    break;
                case '"':
                    PassText();
                    break;
                case 't':
                case 'f':
                    Bool();
                    break;
                default:
                    Number();
                    break;
            }
        }

        bool NextItem(ref bool begun, char opener, char closer)
        {
            if (!begun)
            {
                if (Null()) return false;
                Expect(opener);
            }
            if (Peek() == closer)
            {
                at++;
                return false;
            }
            if (begun) Expect(',');
            begun = true;
            return true;
        }

        /// <summary>Reads the bytes just passed, if they are only digits after any sign. Unlike double.Parse, it needs no string.</summary>
        bool TryInteger(int start, out double number)
        {
            const int exactDigits = 15;
            int first = start < at && bytes[start] == '-' ? start + 1 : start;
            number = 0;
            if (at == first || at - first > exactDigits) return false;
            for (int i = first; i < at; i++)
            {
                if (bytes[i] < '0' || bytes[i] > '9') return false;
                number = number * 10 + (bytes[i] - '0');
            }
            if (first > start) number = -number;
            return true;
        }

        string ReadKey()
        {
            int start = PassText();
            int length = at - 1 - start;
            int hash = 0;
            for (int i = 0; i < length; i++) hash = unchecked(hash * 31 + bytes[start + i]);
            string key;
            if (knownKeys.TryGetValue(hash, out key) && key.Length == length && IsAt(start, key)) return key;
            key = Unescape(Encoding.UTF8.GetString(bytes, start, length));
            if (knownKeys.Count < MaxKnownKeys && length <= MaxKnownKeyBytes) knownKeys[hash] = key;
            return key;
        }

        /// <summary>Passes over a string, and returns where its content starts.</summary>
        int PassText()
        {
            Expect('"');
            int start = at;
            while (at < end && bytes[at] != '"') at += bytes[at] == '\\' ? 2 : 1;
            if (at >= end) throw Expected("the end of a string");
            at++;
            return start;
        }

        static string Unescape(string text)
        {
            const string escapes = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
            if (text.IndexOf('\\') < 0) return text;
            var plain = new StringBuilder();
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] != '\\')
                {
                    plain.Append(text[i]);
                    continue;
                }
                i++;
                if (text[i] == 'u' && i + 4 < text.Length)
                {
                    plain.Append((char)ushort.Parse(text.Substring(i + 1, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture));
                    i += 4;
                    continue;
                }
                int escape = escapes.IndexOf(text[i]);
                if (escape < 0) throw Expected("an escape after a backslash");
                plain.Append(meanings[escape]);
            }
            return plain.ToString();
        }

        /// <summary>Passes over white space, and returns the byte after it.</summary>
        char Peek()
        {
            while (at < end && bytes[at] <= ' ') at++;
            if (at >= end) throw Expected("more");
            return (char)bytes[at];
        }

        bool Take(string word)
        {
            Peek();
            if (!IsAt(at, word)) return false;
            at += word.Length;
            return true;
        }

        bool IsAt(int start, string word)
        {
            if (word.Length > end - start) return false;
            for (int i = 0; i < word.Length; i++)
            {
                if (bytes[start + i] != word[i]) return false;
            }
            return true;
        }

        void Expect(char mark)
        {
            if (Peek() != mark) throw Expected(mark.ToString());
            at++;
        }

        static FormatException Expected(string what) => new FormatException("its JSON should have " + what);
    }
}
