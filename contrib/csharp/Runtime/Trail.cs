using System;

namespace Racekit.Thin
{
    /// <summary>
    /// A car's latest poses. They are as late as its player's connection, so each car is
    /// drawn with a lag of its own. Times are in seconds on the race's clock.
    /// </summary>
    sealed class Trail
    {
        const int KeptPoses = 16, KeptLags = 9;
        // The share by which a car may be drawn fast or slow, while its lag is adjusted.
        const double LagSlew = 0.05;
        // A lag that is this far above the usual is from a stall, and is not worth adjusting.
        const double MaxExtraLag = 0.25;
        // How much later still it is drawn, so that there is a pose on each side.
        const double Margin = 0.1;
        // How far it is carried on past its last pose.
        const double MaxCoast = 0.25;

        sealed class Sample
        {
            public double Time;
            public CarPose Pose;
            public readonly byte[] Payload = new byte[Packed.PayloadSize];
        }

        readonly Sample[] samples = new Sample[KeptPoses]; // the oldest first
        readonly Recent lags = new Recent(KeptLags);
        int count;
        double lag;

        public Trail()
        {
            for (int i = 0; i < samples.Length; i++) samples[i] = new Sample();
        }

        public void ForgetPoses() => count = 0;

        public void Add(double time, CarPose pose, ArraySegment<byte> payload)
        {
            if (count > 0 && time <= samples[count - 1].Time) return;
            if (count == samples.Length)
            {
                Sample oldest = samples[0];
                count--;
                Array.Copy(samples, 1, samples, 0, count);
                samples[count] = oldest;
            }
            Sample sample = samples[count++];
            sample.Time = time;
            sample.Pose = pose;
            Packed.CopyPayload(payload, sample.Payload);
        }

        /// <summary>Notes how far behind the clock a pose was when it came.</summary>
        public void NoteLag(double seconds)
        {
            if (lags.Count == 0) lag = seconds;
            lags.Add(seconds);
        }

        /// <summary>Moves the lag towards its usual value, as some time passes.</summary>
        public void AdjustLag(double passed)
        {
            double usual = lags.Median();
            if (lag > usual + MaxExtraLag) lag = usual;
            else lag += Numbers.Clamp(usual - lag, -LagSlew * passed, LagSlew * passed);
        }

        /// <summary>Returns the car as it is to be drawn when the clock reads a time, and fills in its payload. The trail must have a pose.</summary>
        public CarPose Draw(double clock, byte[] payload)
        {
            double time = clock - lag - Margin;
            int before = 0;
            while (before + 1 < count && samples[before + 1].Time <= time) before++;
            Sample from = samples[before];
            from.Payload.CopyTo(payload, 0);
            if (before + 1 == count || time < from.Time) return from.Pose.After(Numbers.Clamp(time - from.Time, 0, MaxCoast));
            Sample to = samples[before + 1];
            double span = to.Time - from.Time;
            return from.Pose.Towards(to.Pose, span, (time - from.Time) / span);
        }
    }
}
