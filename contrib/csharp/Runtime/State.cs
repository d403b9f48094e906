namespace Racekit.Thin
{
    /// <summary>The room, which is enough to draw every screen. Its timers are seconds from when it came: count them down yourself.</summary>
    public sealed class State
    {
        public string Room = "";
        public string Mode = "";
        /// <summary>quick, private, rookie or booked.</summary>
        public string Kind = "";
        /// <summary>waiting, playing or finished.</summary>
        public string Phase = "";
        /// <summary>To invite with.</summary>
        public string Code = "";
        public bool Listed;
        public bool Ranked;
        /// <summary>The room stands still, for players to reconnect.</summary>
        public bool Held;
        /// <summary>The seat that controls a private room, or -1.</summary>
        public int Host;
        public double StartsIn;
        public double NewHostIn;
        public string Day = "";
        public int Spectators;
        public Seat[] Seats = { };
        /// <summary>Null if the game is not a set of races.</summary>
        public Set Set;
        /// <summary>Null unless one has been chosen for the room.</summary>
        public ChosenTrack Track;

        internal static State Read(JsonReader json)
        {
            var read = new State();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "room": Room = json.Text(); break;
                case "mode": Mode = json.Text(); break;
                case "kind": Kind = json.Text(); break;
                case "phase": Phase = json.Text(); break;
                case "code": Code = json.Text(); break;
                case "listed": Listed = json.Bool(); break;
                case "ranked": Ranked = json.Bool(); break;
                case "held": Held = json.Bool(); break;
                case "host": Host = json.Int(); break;
                case "starts_in": StartsIn = json.Seconds(); break;
                case "new_host_in": NewHostIn = json.Seconds(); break;
                case "day": Day = json.Text(); break;
                case "spectators": Spectators = json.Int(); break;
                case "seats": Seats = json.List(Seat.Read); break;
                case "track": Track = json.Null() ? null : ChosenTrack.Read(json); break;
                case "set": Set = json.Null() ? null : Set.Read(json); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>A track from the server's store. Its name and author are a player's own text: never treat them as markup.</summary>
    public sealed class ChosenTrack
    {
        public string Id = "";
        public string Name = "";
        public string Author = "";

        internal static ChosenTrack Read(JsonReader json)
        {
            var read = new ChosenTrack();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "id": Id = json.Text(); break;
                case "name": Name = json.Text(); break;
                case "author": Author = json.Text(); break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>One place in a room.</summary>
    public sealed class Seat
    {
        /// <summary>open, bot or human.</summary>
        public string Occupant = "";
        /// <summary>A player's own text: never treat it as markup.</summary>
        public string Name = "";
        public int Colour;
        /// <summary>connected, reconnecting, dropped or left.</summary>
        public string Presence = "";
        public bool Rookie;
        public string Role = "";
        public Loadout Loadout;
        /// <summary>The player's rating once a finished game has been rated, or else 0.</summary>
        public int Rating;
        /// <summary>What the game added to the rating.</summary>
        public int RatingChange;

        internal static Seat Read(JsonReader json)
        {
            var read = new Seat();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "occupant": Occupant = json.Text(); break;
                case "name": Name = json.Text(); break;
                case "colour": Colour = json.Int(); break;
                case "presence": Presence = json.Text(); break;
                case "rookie": Rookie = json.Bool(); break;
                case "role": Role = json.Text(); break;
                case "loadout": Loadout = Loadout.Read(json); break;
                case "rating": Rating = json.Int(); break;
                case "rating_change": RatingChange = json.Int(); break;
                default: json.Skip(); break;
            }
        }
    }
}
