using System;

namespace Racekit.Thin
{
    /// <summary>The track in three dimensions, along its own axes and in its units.</summary>
    public sealed class TrackSpace
    {
        /// <summary>Otherwise Z is up.</summary>
        public bool YUp;
        public bool LeftHanded;
        /// <summary>The metres in one of the track's units.</summary>
        public double Unit = 1;
        /// <summary>From the start line.</summary>
        public RoadPoint[] Line = { };
        public RoadPoint[][] Branches = { };
        public Gate[] Gates = { };

        internal Vec3 Origin; // of packed poses
        internal double Centimetre => 0.01 / Unit; // in the track's units

        internal static TrackSpace Read(JsonReader json)
        {
            var read = new TrackSpace();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "y_up": YUp = json.Bool(); break;
                case "left_handed": LeftHanded = json.Bool(); break;
                case "unit": Unit = Math.Max(json.Number(), 1) / 1e6; break;
                case "line": Line = json.List(RoadPoint.Read); break;
                case "branches": Branches = json.List(branch => branch.List(RoadPoint.Read)); break;
                case "gates": Gates = json.List(Gate.Read); break;
                case "origin": Origin = RoadPoint.Read(json).Position; break;
                default: json.Skip(); break;
            }
        }

        internal void ToTrackUnits()
        {
            Origin *= Centimetre;
            foreach (RoadPoint point in Line) point.Scale(Centimetre);
            foreach (RoadPoint[] branch in Branches)
            {
                foreach (RoadPoint point in branch) point.Scale(Centimetre);
            }
            foreach (Gate gate in Gates) gate.Scale(Centimetre);
        }
    }

    /// <summary>A point in the middle of the road.</summary>
    public sealed class RoadPoint
    {
        public Vec3 Position;
        public double Width;
        /// <summary>There is no ground from here to the next point.</summary>
        public bool Gap;

        internal static RoadPoint Read(JsonReader json)
        {
            var read = new RoadPoint();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "x": Position.X = json.Number(); break;
                case "y": Position.Y = json.Number(); break;
                case "z": Position.Z = json.Number(); break;
                case "width": Width = json.Number(); break;
                case "gap": Gap = json.Bool(); break;
                default: json.Skip(); break;
            }
        }

        internal void Scale(double factor)
        {
            Position *= factor;
            Width *= factor;
        }
    }

    /// <summary>A line across the road, which a lap must pass.</summary>
    public sealed class Gate
    {
        public Vec3 Middle;
        public Vec3 Left;
        public Vec3 Right;

        internal static Gate Read(JsonReader json)
        {
            var read = new Gate();
            for (bool begun = false; json.NextField(ref begun);) read.ReadField(json);
            return read;
        }

        void ReadField(JsonReader json)
        {
            switch (json.Key)
            {
                case "middle": Middle = RoadPoint.Read(json).Position; break;
                case "left": Left = RoadPoint.Read(json).Position; break;
                case "right": Right = RoadPoint.Read(json).Position; break;
                default: json.Skip(); break;
            }
        }

        internal void Scale(double factor)
        {
            Middle *= factor;
            Left *= factor;
            Right *= factor;
        }
    }
}
