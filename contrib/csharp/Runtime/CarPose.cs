using System;

namespace Racekit.Thin
{
    /// <summary>A place or a velocity, along the track's own axes and in its units.</summary>
    public struct Vec3
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, double factor) => new Vec3(a.X * factor, a.Y * factor, a.Z * factor);
    }

    /// <summary>A rotation, as a quaternion in the track's own axes.</summary>
    public struct Quat
    {
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        internal double this[int part] => part == 0 ? X : part == 1 ? Y : part == 2 ? Z : W;

        internal double Dot(Quat other) => X * other.X + Y * other.Y + Z * other.Z + W * other.W;

        internal Quat Unit()
        {
            double length = Math.Sqrt(Dot(this));
            return new Quat(X / length, Y / length, Z / length, W / length);
        }

        /// <summary>The rotation a share of the shorter way to another.</summary>
        internal Quat Towards(Quat to, double share)
        {
            double keep = 1 - share;
            double take = Dot(to) < 0 ? -share : share;
            return new Quat(X * keep + to.X * take, Y * keep + to.Y * take, Z * keep + to.Z * take, W * keep + to.W * take).Unit();
        }
    }

    /// <summary>Where a car is and how it moves. Its nose is its +Z if Y is up, and its +X if Z is up.</summary>
    public struct CarPose
    {
        public Vec3 Position;
        public Quat Rotation;
        /// <summary>In the track's units a second.</summary>
        public Vec3 Velocity;

        public CarPose(Vec3 position, Quat rotation, Vec3 velocity)
        {
            Position = position;
            Rotation = rotation;
            Velocity = velocity;
        }

        /// <summary>The pose some seconds later, had it kept its velocity.</summary>
        internal CarPose After(double seconds) => new CarPose(Position + Velocity * seconds, Rotation, Velocity);

        /// <summary>
        /// The pose a share s of the way to one that is some seconds later. Its position is on the
        /// cubic Hermite curve, which has the velocity of each, so that a bend or a jump shows no corners.
        /// </summary>
        internal CarPose Towards(CarPose to, double seconds, double s)
        {
            Vec3 bow = Velocity * (s * (1 - s) * (1 - s)) + to.Velocity * (s * s * (s - 1));
            Vec3 position = Position + (to.Position - Position) * (s * s * (3 - 2 * s)) + bow * seconds;
            return new CarPose(position, Rotation.Towards(to.Rotation, s), Velocity + (to.Velocity - Velocity) * s);
        }
    }

    static class Numbers
    {
        public static double Clamp(double value, double least, double most) => Math.Min(Math.Max(value, least), most);

        public static bool IsFinite(double value) => !double.IsNaN(value) && !double.IsInfinity(value);

        public static bool IsFinite(Vec3 v) => IsFinite(v.X) && IsFinite(v.Y) && IsFinite(v.Z);

        /// <summary>Rounds a half away from zero, as the server does.</summary>
        public static int Round(double value, int most) => (int)Math.Round(Clamp(value, -most, most), MidpointRounding.AwayFromZero);
    }
}
