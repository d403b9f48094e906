namespace Racekit.Thin
{
    /// <summary>Part of a day's leaderboard. If it has no Day it is of a mode's ratings, which are its lines' Points.</summary>
    public sealed class Board
    {
        public string Mode = "";
        public string Day = "";
        /// <summary>That of the ratings, or empty if they are everybody's.</summary>
        public string Season = "";
        public Placing[] Top = { };
        /// <summary>The player's own line, if any, and its neighbours.</summary>
        public Placing[] Around = { };

        internal static Board Read(JsonReader json)
        {
            var read = new Board();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "mode": Mode = json.Text(); break;
                case "day": Day = json.Text(); break;
                case "season": Season = json.Text(); break;
                case "top": Top = json.List(Placing.Read); break;
                case "around": Around = json.List(Placing.Read); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>One line of a leaderboard.</summary>
    public sealed class Placing
    {
        public int Rank;
        public string Name = "";
        public int Points;
        public double Time;
        public bool Own;
        public bool Estimate;

        internal static Placing Read(JsonReader json)
        {
            var read = new Placing();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "rank": Rank = json.Int(); break;
                case "name": Name = json.Text(); break;
                case "points": Points = json.Int(); break;
                case "time": Time = json.Seconds(); break;
                case "own": Own = json.Bool(); break;
                case "estimate": Estimate = json.Bool(); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>The directory of listed rooms.</summary>
    public sealed class Rooms
    {
        public Listing[] Listed = { };

        internal static Rooms Read(JsonReader json)
        {
            var read = new Rooms();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "listed": Listed = json.List(Listing.Read); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>One room that can be joined by its code.</summary>
    public sealed class Listing
    {
        public string Code = "";
        public string Mode = "";
        public string Host = "";
        public int People;
        public int Laps;
        public int Pace;
        public ChosenTrack Track;

        internal static Listing Read(JsonReader json)
        {
            var read = new Listing();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "code": Code = json.Text(); break;
                case "mode": Mode = json.Text(); break;
                case "host": Host = json.Text(); break;
                case "people": People = json.Int(); break;
                case "laps": Laps = json.Int(); break;
                case "pace": Pace = json.Int(); break;
                case "track": Track = json.Null() ? null : ChosenTrack.Read(json); break;
                default: json.Skip(); break;
            }
        }
    }
}
