using System;

namespace Racekit.Thin
{
    /// <summary>Writes pings without garbage, and keeps their latest round trips.</summary>
    sealed class Pings
    {
        const int KeptTrips = 8;

        readonly Recent trips = new Recent(KeptTrips);
        readonly byte[] bytes = new byte[80];
        int length;
        long untoldTrip; // ms, for the host's metrics

        /// <summary>In seconds, or 0 before the first pong.</summary>
        public double LeastTrip => trips.Least();

        public void AddTrip(double seconds)
        {
            double trip = Numbers.Clamp(seconds, 0, 60);
            trips.Add(trip);
            untoldTrip = Math.Max((long)Math.Round(trip * 1000), 1);
        }

        /// <summary>Returns a ping, which is valid until the next.</summary>
        public ArraySegment<byte> Write(double now)
        {
            length = 0;
            Put("{\"ping\":{\"sent\":");
            Put((long)Math.Round(now * 1000));
            if (untoldTrip > 0)
            {
                Put(",\"trip\":");
                Put(untoldTrip);
                untoldTrip = 0;
            }
            Put("}}");
            return new ArraySegment<byte>(bytes, 0, length);
        }

        void Put(string text)
        {
            foreach (char c in text) bytes[length++] = (byte)c;
        }

        void Put(long natural)
        {
            if (natural >= 10) Put(natural / 10);
            bytes[length++] = (byte)('0' + natural % 10);
        }
    }
}
