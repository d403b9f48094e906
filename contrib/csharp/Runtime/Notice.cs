namespace Racekit.Thin
{
    /// <summary>Something that the server has said once. One part is set.</summary>
    public struct Notice
    {
        public RoomEvent Event;
        public Refusal Error;
        public Board Board;
        public Rooms Rooms;
    }

    /// <summary>Something that happened. docs/protocol.md lists the kinds: ignore one that you do not know.</summary>
    public sealed class RoomEvent
    {
        /// <summary>Such as lap, finished, pushed, missed gate or violation.</summary>
        public string Kind = "";
        /// <summary>Or -1.</summary>
        public int Seat;
        /// <summary>The seat's car, or null.</summary>
        public Car Car;
        /// <summary>In seconds.</summary>
        public double Time;
        public string Data = "";
        /// <summary>The violation costs the player the result.</summary>
        public bool Serious;
        /// <summary>Of a violation, in its offence's unit.</summary>
        public double Amount;
        internal Vec3 Push; // cm/s

        internal static RoomEvent Read(JsonReader json)
        {
            var read = new RoomEvent();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "kind": Kind = json.Text(); break;
                case "seat": Seat = json.Int(); break;
                case "time": Time = json.Seconds(); break;
                case "data": Data = json.Text(); break;
                case "serious": Serious = json.Bool(); break;
                case "amount": Amount = json.Number() / 1000; break;
                case "push": Push = RoadPoint.Read(json).Position; break;
                default: json.Skip(); break;
            }
        }
    }

    /// <summary>The protocol's Error: why a request was refused, or the seat or the connection lost.</summary>
    public sealed class Refusal
    {
        public string Code = "";
        /// <summary>In English.</summary>
        public string Text = "";
        /// <summary>join, or the kind of the request refused.</summary>
        public string Request = "";
        internal bool Fatal;
        internal string Url = "";

        internal static Refusal Read(JsonReader json)
        {
            var read = new Refusal();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "code": Code = json.Text(); break;
                case "text": Text = json.Text(); break;
                case "request": Request = json.Text(); break;
                case "fatal": Fatal = json.Bool(); break;
                case "url": Url = json.Text(); break;
                default: json.Skip(); break;
            }
        }
    }
}
