using System;

namespace Racekit.Thin
{
    /// <summary>One car of a packed message.</summary>
    struct Record
    {
        public int Car, Handover, Flags, Age, Distance;
        public CarPose Pose;
        public ArraySegment<byte> Payload;
    }

    /// <summary>The layout of packed poses, which docs/protocol.md gives byte by byte.</summary>
    static class Packed
    {
        public const int TickRate = 60;
        public const int Mark = 0xC1, HeaderSize = 10, RecordSize = 27, PayloadSize = 32;

        // A rotation is the index of its quaternion's largest part, and then the other three, each of which is within 1/√2 of zero.
        const int IndexBits = 2, PartBits = 10, PartZero = 511;
        static readonly double PartSteps = PartZero * Math.Sqrt(2);

        /// <summary>Puts back the zeros that were left off a payload's end.</summary>
        public static void CopyPayload(ArraySegment<byte> from, byte[] to)
        {
            Array.Clear(to, 0, PayloadSize);
            Array.Copy(from.Array, from.Offset, to, 0, Math.Min(from.Count, PayloadSize));
        }

        /// <summary>Leaves off the zeros at a payload's end.</summary>
        public static ArraySegment<byte> TrimPayload(byte[] payload)
        {
            int size = payload.Length;
            while (size > 0 && payload[size - 1] == 0) size--;
            return new ArraySegment<byte>(payload, 0, size);
        }

        public static uint PackRotation(Quat rotation)
        {
            Quat unit = rotation.Unit();
            int largest = 0;
            for (int i = 1; i < 4; i++)
            {
                if (Math.Abs(unit[i]) > Math.Abs(unit[largest])) largest = i;
            }
            double steps = unit[largest] < 0 ? -PartSteps : PartSteps;
            uint packed = (uint)largest;
            for (int slot = 0; slot < 3; slot++)
            {
                int part = Numbers.Round(unit[slot < largest ? slot : slot + 1] * steps, PartZero) + PartZero;
                packed |= (uint)part << (IndexBits + slot * PartBits);
            }
            return packed;
        }

        public static Quat UnpackRotation(uint packed)
        {
            double a = Part(packed, 0), b = Part(packed, 1), c = Part(packed, 2);
            double largest = Math.Sqrt(Math.Max(1 - a * a - b * b - c * c, 0));
            switch (packed % (1 << IndexBits))
            {
                case 0: return new Quat(largest, a, b, c).Unit();
                case 1: return new Quat(a, largest, b, c).Unit();
                case 2: return new Quat(a, b, largest, c).Unit();
                default: return new Quat(a, b, c, largest).Unit();
            }
        }

        static double Part(uint packed, int slot) => ((int)((packed >> (IndexBits + slot * PartBits)) % (1 << PartBits)) - PartZero) / PartSteps;
    }

    /// <summary>Reads a packed message in place. It throws a FormatException if the message is cut short.</summary>
    struct PackedReader
    {
        public readonly int Course;
        public readonly long Tick;
        public readonly double TimeLeft; // s

        readonly byte[] bytes;
        readonly int end, recordSize;
        int at;

        public PackedReader(ArraySegment<byte> message) : this()
        {
            bytes = message.Array;
            at = message.Offset;
            end = at + message.Count;
            Take(1); // the mark
            recordSize = (int)Unsigned(1);
            if (recordSize < Packed.RecordSize) throw new FormatException("the records of its poses are too small");
            Course = (int)Unsigned(2);
            Tick = Unsigned(4);
            TimeLeft = Unsigned(2) / 10.0;
        }

        public bool HasRecord => at < end;

        /// <summary>The record's payload is the message's own memory.</summary>
        public Record Next(TrackSpace space)
        {
            var record = new Record { Car = (int)Unsigned(1) };
            int payloadSize = (int)Unsigned(1);
            record.Handover = (int)Unsigned(1);
            record.Flags = (int)Unsigned(1);
            record.Age = Signed(1);
            record.Distance = Signed(3);
            record.Pose.Position = space.Origin + Vector(3) * space.Centimetre;
            record.Pose.Velocity = Vector(2) * space.Centimetre;
            record.Pose.Rotation = Packed.UnpackRotation(Unsigned(4));
            Take(recordSize - Packed.RecordSize); // what a later release has added
            record.Payload = new ArraySegment<byte>(bytes, Take(payloadSize), payloadSize);
            return record;
        }

        Vec3 Vector(int size) => new Vec3(Signed(size), Signed(size), Signed(size));

        int Signed(int size)
        {
            int spareBits = 32 - 8 * size;
            return unchecked((int)(Unsigned(size) << spareBits)) >> spareBits;
        }

        uint Unsigned(int size)
        {
            int start = Take(size);
            uint value = 0;
            for (int i = 0; i < size; i++) value |= (uint)bytes[start + i] << (8 * i);
            return value;
        }

        /// <summary>Passes over some bytes, and returns where they start.</summary>
        int Take(int size)
        {
            if (size > end - at) throw new FormatException("its poses are cut short");
            at += size;
            return at - size;
        }
    }

    /// <summary>Writes packed messages, each in the memory of the last.</summary>
    sealed class PackedWriter
    {
        const int MostInt16 = (1 << 15) - 1, MostInt24 = (1 << 23) - 1;

        readonly byte[] bytes = new byte[Link.MaxRequestBytes];
        int length;

        public ArraySegment<byte> Message => new ArraySegment<byte>(bytes, 0, length);
        public bool HasRecord => length > Packed.HeaderSize;
        public bool IsFull => length + Packed.RecordSize + Packed.PayloadSize > bytes.Length;

        public void Begin(int course, long tick)
        {
            length = 0;
            Put(Packed.Mark, 1);
            Put(Packed.RecordSize, 1);
            Put(course, 2);
            Put(tick, 4);
            Put(0, 2); // the time left
        }

        public void Add(Record record, TrackSpace space)
        {
            Put(record.Car, 1);
            Put(record.Payload.Count, 1);
            Put(record.Handover, 1);
            Put(record.Flags, 1);
            Put(0, 4); // the age and the distance
            Put((record.Pose.Position - space.Origin) * (1 / space.Centimetre), 3, MostInt24);
            Put(record.Pose.Velocity * (1 / space.Centimetre), 2, MostInt16);
            Put(Packed.PackRotation(record.Pose.Rotation), 4);
            Array.Copy(record.Payload.Array, record.Payload.Offset, bytes, length, record.Payload.Count);
            length += record.Payload.Count;
        }

        void Put(Vec3 vector, int size, int most)
        {
            Put(Numbers.Round(vector.X, most), size);
            Put(Numbers.Round(vector.Y, most), size);
            Put(Numbers.Round(vector.Z, most), size);
        }

        void Put(long value, int size)
        {
            for (int i = 0; i < size; i++) bytes[length++] = (byte)((value >> (8 * i)) & 0xFF);
        }
    }
}
