// The structs of racekit.h, which describes each field. Units are metres, seconds and radians.
using System.Runtime.InteropServices;

#pragma warning disable 649 // nothing assigns to a reserved field

namespace Racekit
{
    /// <summary>A bool that is laid out as C's int32_t, so that structs cross without being copied.</summary>
    public struct Flag
    {
        int value;

        public static implicit operator bool(Flag flag) => flag.value != 0;
        public static implicit operator Flag(bool set) => new Flag { value = set ? 1 : 0 };
        public override string ToString() => (value != 0).ToString();
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Config
    {
        public double Delay, Timeout;
        public Flag OnlyOwn;
        internal int Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Controls
    {
        public double Steer, Throttle, Brake, Handbrake;
        public Flag Nitro;
        public int Buttons;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Assists
    {
        public double SteerRate;
        public Flag LimitSteering, Stability, BrakeReverses;
        internal int Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct View
    {
        public double RoundTrip, Countdown, Clock, TimeLeft, LapLength, Interval, Correction;
        public Link Link;
        public Flag Joining;
        public int Seat, StateSerial, TrackSerial;
        public Phase Phase;
        public int Tick, Laps, Car;
        public Flag Predicted;
        public int Mismatches, Notices;
        public Flag Dragging;
        public Surface Verge;
        public Flag Open;
        internal int Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Car
    {
        public double X, Y, Height, Heading, Pitch, Roll, Vx, Vy, Spin, Length, Width, Speed;
        public double Rpm, Wheelspin, Steer, Throttle, Brake, Distance, Offset, LastLap, BestLap;
        public double Penalty, Elapsed;
        public int Seat;
        public CarControl Control;
        public int Place, ClassPlace, Laps, Gear, WheelsDown, Canisters, Respawns;
        public Flag Boosting, Ghost, WrongWay, OffRoad, Finished, Retired, Away, LapVoid;
        internal int Reserved;
        public double PosX, PosY, PosZ, RotX, RotY, RotZ, RotW, VelX, VelY, VelZ;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Section
    {
        public double X, Y, Height, Heading, Distance, Curvature, Bank, Left, Right;
        public double LeftWall, RightWall, Kerb, Pit, Island;
        public Surface Surface;
        internal int Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Split
    {
        public double X, Y, Height, Heading, Distance;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Triangle
    {
        public double Ax, Ay, Az, Bx, By, Bz, Cx, Cy, Cz;
        public Surface Surface;
        public Flag Resets;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct RaceEvent
    {
        public double Time, LapTime, X, Y, Speed;
        public EventKind Kind;
        public int Car, Other, Lap, Split;
        public Flag Secret, LapVoid;
        internal int Reserved;
        public double Cost;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Prop
    {
        public double X, Y, Height, Heading, Length, Width, Value;
        public PropKind Kind;
        public int Id, Car;
        internal int Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Dash
    {
        public double Clock, Speed, Distance, NitrousLeft;
        public int Ambers, Rpm, LimiterRpm, LaunchLow, LaunchHigh, Gear;
        public Flag Green, Throttle, Left, Done, Bogging, Spinning, Shifting, ShiftLight, NitrousReady;
        public int Staging;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Lane
    {
        public double Clock, Speed, Distance;
        public int Rpm, Gear;
        public Flag Left, Done, Bogging, Spinning, Shifting, NitrousBurning;
    }
}
