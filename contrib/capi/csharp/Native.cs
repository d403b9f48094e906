using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Racekit
{
    /// <summary>The functions of racekit.h.</summary>
    static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        public const string Library = "__Internal";
#else
        public const string Library = "racekit";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

#if NET5_0_OR_GREATER
        static Native() { Resolver.Install(); }
#endif

        [DllImport(Library, CallingConvention = C)] public static extern Status rk_new(byte[] urls, ref Config config, int size, out ulong client, [Out] byte[] why, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_free(ulong client);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_next(ulong client, out TaskKind task, [Out] byte[] data, int capacity, out int length);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_opened(ulong client, double now, byte[] player, int datagrams);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_lost(ulong client, double now, byte[] reason);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_receive(ulong client, double now, byte[] data, int length);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_fetched(ulong client, double now, byte[] data, int length, byte[] failure);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_send(ulong client, byte[] json);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_cancel_join(ulong client);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_drive(ulong client, ref Controls input, int size);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_assist(ulong client, Assists[] assists, int size);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_press(ulong client, Press press, int gear);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_advance(ulong client, double now);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_view(ulong client, out View view, int size);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_cars(ulong client, [Out] Car[] cars, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_gap(ulong client, int car, int rival, out double gap, out int known);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_sections(ulong client, [Out] Section[] sections, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_splits(ulong client, [Out] Split[] splits, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_triangles(ulong client, [Out] Triangle[] triangles, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_events(ulong client, [Out] RaceEvent[] events, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_props(ulong client, [Out] Prop[] props, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_dash(ulong client, out Dash dash, int size);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_lanes(ulong client, [Out] Lane[] lanes, int size, int capacity, out int count);
        [DllImport(Library, CallingConvention = C)] public static extern Status rk_read_text(ulong client, TextKind text, int index, [Out] byte[] buffer, int capacity, out int length);

        /// <summary>Returns text as C wants it.</summary>
        public static byte[] Terminated(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
                throw new RacekitException(Status.Invalid, "the text has a NUL in it");
            return Encoding.UTF8.GetBytes(text + "\0");
        }
    }

    static class Size<T> where T : struct
    {
        public static readonly int Bytes = Marshal.SizeOf<T>();
    }

    /// <summary>A call that the library has refused.</summary>
    public sealed class RacekitException : Exception
    {
        public Status Status { get; }

        public RacekitException(Status status, string message) : base(message) { Status = status; }
    }
}
