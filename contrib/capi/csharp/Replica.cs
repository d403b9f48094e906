using System;
using System.Text;

namespace Racekit
{
    /// <summary>
    /// All of a client but its socket, for a transport of your own. <see cref="Client"/> adds a WebSocket.
    /// Use it from one thread, and dispose of it. A call that is refused throws a <see cref="RacekitException"/>.
    /// The lists are those of the latest picture, and the next one reuses their memory.
    /// </summary>
    public class Replica : IDisposable
    {
        delegate Status ListReader<T>(ulong client, T[] items, int size, int capacity, out int count);

        static readonly ListReader<Car> ReadCars = Native.rk_read_cars;
        static readonly ListReader<Section> ReadSections = Native.rk_read_sections;
        static readonly ListReader<Split> ReadSplits = Native.rk_read_splits;
        static readonly ListReader<RaceEvent> ReadEvents = Native.rk_read_events;
        static readonly ListReader<Prop> ReadProps = Native.rk_read_props;
        static readonly ListReader<Lane> ReadLanes = Native.rk_read_lanes;

        readonly ulong handle;
        byte[] buffer = new byte[512];

        public View View { get; private set; }
        public Dash Dash { get; private set; }
        public ArraySegment<Car> Cars { get; private set; } = None<Car>();
        public ArraySegment<Section> Sections { get; private set; } = None<Section>();
        public ArraySegment<Split> Splits { get; private set; } = None<Split>();
        public ArraySegment<RaceEvent> Events { get; private set; } = None<RaceEvent>();
        public ArraySegment<Prop> Props { get; private set; } = None<Prop>();
        public ArraySegment<Lane> Lanes { get; private set; } = None<Lane>();

        /// <param name="urls">The hosts to try in turn, with spaces between them.</param>
        /// <param name="config">A field that is left at zero has its default.</param>
        public Replica(string urls, Config config = default(Config))
        {
            var status = Native.rk_new(Native.Terminated(urls), ref config, Size<Config>.Bytes, out handle, buffer, buffer.Length);
            if (status != Status.Ok)
                throw new RacekitException(status, Encoding.UTF8.GetString(buffer, 0, Array.IndexOf(buffer, (byte)0)));
            ReadPicture();
        }

        /// <summary>The seat is held as for any drop. To give it up, first send the command leave.</summary>
        public virtual void Dispose() => Native.rk_free(handle);

        /// <summary>Predicts up to a time in seconds, and takes a picture.</summary>
        public void Advance(double now)
        {
            var status = Native.rk_advance(handle, now);
            ReadPicture(); // which says Closed after a panic
            Changed(status);
        }

        /// <summary>Asks for a seat. Once View.Joining clears, TextKind.Refusal is empty if there is one.</summary>
        public void Join(Join join)
        {
            Changed(Native.rk_send(handle, Request(new JsonFields().Add("join", join.ToJson()))));
            var view = View;
            view.Joining = true;
            View = view;
        }

        public void CancelJoin() => Changed(Native.rk_cancel_join(handle));

        /// <summary>Like the three below, returns false if the link is down. Any answer comes as a notice.</summary>
        public bool Send(Command command) => Send(new JsonFields().Add("command", command.ToJson()));
        public bool Say(string text) => Send(new JsonFields().Add("say", text));
        public bool SendRule(string kind, string data) => Send(new JsonFields().Add("rule", new JsonFields().Add("kind", kind).Add("data", data)));
        public bool SendCustom(byte[] data) => Send(new JsonFields().Add("custom", Convert.ToBase64String(data)));

        /// <summary>Sets the controls, which hold until the next call.</summary>
        public void Drive(Controls controls) => Check(Native.rk_drive(handle, ref controls, Size<Controls>.Bytes));

        /// <summary>Turns on every assist, as racekit tunes them.</summary>
        public void Assist() => Check(Native.rk_assist(handle, null, 0));
        public void Assist(Assists assists) => Check(Native.rk_assist(handle, new[] { assists }, Size<Assists>.Bytes));

        /// <summary>Makes a drag racer's press. Returns false if it cannot be made just now.</summary>
        public bool Press(Press press, int gear = 0) => Tried(Native.rk_press(handle, press, gear));

        /// <summary>Returns how many seconds a car is behind a rival, or null if that is not known.</summary>
        public double? Gap(int car, int rival)
        {
            Check(Native.rk_read_gap(handle, car, rival, out double gap, out int known));
            return known != 0 ? gap : (double?)null;
        }

        public string Text(TextKind text, int index = 0)
        {
            int length = ReadText(text, index);
            return Encoding.UTF8.GetString(buffer, 0, length);
        }

        /// <summary>Returns the view of a studio's own game.</summary>
        public byte[] Custom() => CopyOfBuffer(ReadText(TextKind.Custom, 0));

        /// <summary>Takes the next task. Its data is a message or a URL, and is yours to keep.</summary>
        public TaskKind Next(out byte[] data)
        {
            TaskKind task;
            int length;
            while (!Fits(Native.rk_next(handle, out task, buffer, buffer.Length, out length)))
                buffer = new byte[2 * length];
            data = CopyOfBuffer(length);
            return task;
        }

        public void Opened(double now, string player, bool datagrams = false) =>
            Changed(Native.rk_opened(handle, now, Native.Terminated(player), datagrams ? 1 : 0));
        public void Lost(double now, string reason) => Changed(Native.rk_lost(handle, now, Native.Terminated(reason?.Replace('\0', ' '))));
        public void Receive(double now, byte[] message) => Changed(Native.rk_receive(handle, now, message, message.Length));

        /// <summary>Answers <see cref="TaskKind.Fetch"/> with the file, or with null and why there is none.</summary>
        public void Fetched(double now, byte[] file, string failure = null) =>
            Changed(Native.rk_fetched(handle, now, file, file?.Length ?? 0, Native.Terminated(failure?.Replace('\0', ' '))));

        /// <summary>Returns the track's ground and walls, in its own axes. Ask again when the view's TrackSerial changes.</summary>
        public ArraySegment<Triangle> ReadTriangles() => Read(Native.rk_read_triangles, Array.Empty<Triangle>());

        /// <summary>Is called whenever <see cref="Next"/> may have tasks.</summary>
        protected virtual void DoTasks() { }

        static ArraySegment<T> None<T>() => new ArraySegment<T>(Array.Empty<T>());
        static byte[] Request(JsonFields request) => Native.Terminated(request.ToString());
        bool Send(JsonFields request) => Tried(Native.rk_send(handle, Request(request)));

        void ReadPicture()
        {
            Check(Native.rk_read_view(handle, out View view, Size<View>.Bytes));
            Check(Native.rk_read_dash(handle, out Dash dash, Size<Dash>.Bytes));
            if (view.TrackSerial != View.TrackSerial)
            {
                Sections = Read(ReadSections, Sections.Array);
                Splits = Read(ReadSplits, Splits.Array);
            }
            View = view;
            Dash = dash;
            Cars = Read(ReadCars, Cars.Array);
            Events = Read(ReadEvents, Events.Array);
            Props = Read(ReadProps, Props.Array);
            Lanes = Read(ReadLanes, Lanes.Array);
        }

        ArraySegment<T> Read<T>(ListReader<T> read, T[] items) where T : struct
        {
            int count;
            while (!Fits(read(handle, items, Size<T>.Bytes, items.Length, out count)))
                items = new T[Math.Max(count, 2 * items.Length)];
            return new ArraySegment<T>(items, 0, count);
        }

        int ReadText(TextKind text, int index)
        {
            int length;
            while (!Fits(Native.rk_read_text(handle, text, index, buffer, buffer.Length, out length)))
                buffer = new byte[2 * length];
            return length;
        }

        byte[] CopyOfBuffer(int length)
        {
            var copy = length == 0 ? Array.Empty<byte>() : new byte[length];
            Array.Copy(buffer, copy, length);
            return copy;
        }

        bool Fits(Status status)
        {
            if (status == Status.TooSmall) return false;
            Check(status);
            return true;
        }

        // Tried throws only for the caller's mistakes, and not for bad timing.
        bool Tried(Status status)
        {
            bool untimely = status == Status.Offline || status == Status.Closed || status == Status.OutOfTurn || status == Status.Refused;
            Changed(untimely ? Status.Ok : status);
            return !untimely;
        }

        void Changed(Status status)
        {
            DoTasks();
            Check(status);
        }

        void Check(Status status)
        {
            if (status == Status.BadHandle) throw new ObjectDisposedException(GetType().Name);
            if (status != Status.Ok) throw new RacekitException(status, Text(TextKind.Error));
        }
    }
}
