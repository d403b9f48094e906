namespace Racekit.Thin
{
    /// <summary>A set of races, and its results.</summary>
    public sealed class Set
    {
        /// <summary>waiting, countdown, racing, banner, break, standings or final.</summary>
        public string Phase = "";
        /// <summary>Of the race, from 1.</summary>
        public int Number;
        public int Races;
        public bool Hosted;
        public int Laps;
        /// <summary>In percent.</summary>
        public int Pace;
        /// <summary>Of a banner, a break or the standings.</summary>
        public double TimeLeft;
        /// <summary>By seat.</summary>
        public Driver[] Drivers = { };
        /// <summary>Leader first.</summary>
        public Standing[] Standings = { };

        internal static Set Read(JsonReader json)
        {
            var read = new Set();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "phase": Phase = json.Text(); break;
                case "number": Number = json.Int(); break;
                case "races": Races = json.Int(); break;
                case "hosted": Hosted = json.Bool(); break;
                case "laps": Laps = json.Int(); break;
                case "pace": Pace = json.Int(); break;
                case "time_left": TimeLeft = json.Seconds(); break;
                case "drivers": Drivers = json.List(Driver.Read); break;
                case "standings": Standings = json.List(Standing.Read); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>One seat of a set.</summary>
    public sealed class Driver
    {
        public bool Back;
        public bool Ready;
        /// <summary>What is left of this driver's own.</summary>
        public double Countdown;

        internal static Driver Read(JsonReader json)
        {
            var read = new Driver();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "back": Back = json.Bool(); break;
                case "ready": Ready = json.Bool(); break;
                case "countdown": Countdown = json.Seconds(); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>One line of a set's standings.</summary>
    public sealed class Standing
    {
        public int Seat;
        public int Points;
        public double Time;
        /// <summary>In the last race.</summary>
        public double BestLap;
        public Score[] Races = { };
        /// <summary>No leaderboard takes the result.</summary>
        public bool Unearned;

        internal static Standing Read(JsonReader json)
        {
            var read = new Standing();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "seat": Seat = json.Int(); break;
                case "points": Points = json.Int(); break;
                case "time": Time = json.Seconds(); break;
                case "best_lap": BestLap = json.Seconds(); break;
                case "races": Races = json.List(Score.Read); break;
                case "unearned": Unearned = json.Bool(); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>What one race gave a driver.</summary>
    public sealed class Score
    {
        public int Place;
        public int Points;
        public double Time;
        /// <summary>The car did not finish, and the time is what it would have taken.</summary>
        public bool Estimate;

        internal static Score Read(JsonReader json)
        {
            var read = new Score();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "place": Place = json.Int(); break;
                case "points": Points = json.Int(); break;
                case "time": Time = json.Seconds(); break;
                case "estimate": Estimate = json.Bool(); break;
                default: json.Skip(); break;
            }
        }
    }
}
