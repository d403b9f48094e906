namespace Racekit.Thin
{
    /// <summary>One race's track and cars. Lengths are in the track's own units.</summary>
    public sealed class Course
    {
        /// <summary>Or 0 in a timed race.</summary>
        public int Laps;
        public double Length;
        /// <summary>The road has two ends.</summary>
        public bool Open;
        /// <summary>How far from the start line split times are taken.</summary>
        public double[] Splits = { };
        /// <summary>Your engine simulates the cars. Otherwise this client can only watch.</summary>
        public bool Engine;
        public TrackSpace Space = new TrackSpace();

        internal int Id;
        internal double Green, Interval; // s on the race's clock
        internal Entrant[] Entrants = { };

        internal static Course Read(JsonReader json)
        {
            var read = new Course();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            read.ToTrackUnits();
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "laps": Laps = json.Int(); break;
                case "length": Length = json.Number(); break;
                case "open": Open = json.Bool(); break;
                case "splits": Splits = json.List(split => split.Number()); break;
                case "engine": Engine = json.Bool(); break;
                case "space": Space = TrackSpace.Read(json); break;
                case "id": Id = json.Int(); break;
                case "green": Green = json.Number() / Packed.TickRate; break;
                case "interval": Interval = json.Number() / Packed.TickRate; break;
                case "cars": Entrants = json.List(Entrant.Read); break;
                default: json.Skip(); break;
            }
        }

        void ToTrackUnits()
        {
            Space.ToTrackUnits();
            Length *= Space.Centimetre;
            for (int i = 0; i < Splits.Length; i++) Splits[i] *= Space.Centimetre;
            foreach (Entrant entrant in Entrants)
            {
                entrant.Length *= Space.Centimetre;
                entrant.Width *= Space.Centimetre;
            }
        }
    }

    /// <summary>What a car is.</summary>
    public sealed class Entrant
    {
        public int Seat;
        public string Kind = "";
        public string Class = "";
        public double Length;
        public double Width;

        internal static Entrant Read(JsonReader json)
        {
            var read = new Entrant();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "seat": Seat = json.Int(); break;
                case "kind": Kind = json.Text(); break;
                case "class": Class = json.Text(); break;
                case "length": Length = json.Number(); break;
                case "width": Width = json.Number(); break;
                default: json.Skip(); break;
            }
        }
    }
}
