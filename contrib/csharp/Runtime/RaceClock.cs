using System;

namespace Racekit.Thin
{
    /// <summary>A race's clock, in seconds from its tick 0. It follows the server's present smoothly, and does not go back.</summary>
    sealed class RaceClock
    {
        // A little lateness is jitter, and is followed slowly. More means that the server stood still.
        const double MaxJitter = 0.25, Patience = 16;
        const double MaxOneWay = 0.2;
        // Within Slack of the present, the clock runs fast or slow by at most the share Slew.
        const double Slack = 0.1, Slew = 0.02;

        double offset; // the time in the server's messages less the client's own, had each come as promptly as the quickest
        double advancedAt;
        bool observed, running;

        public double Time { get; private set; }
        /// <summary>It is following the server. Otherwise it stands, as the server has.</summary>
        public bool Moving { get; private set; }

        public void Observe(double now, double serverTime)
        {
            double sample = serverTime - now;
            if (!observed || sample > offset || sample < offset - MaxJitter) offset = sample;
            else offset += (sample - offset) / Patience;
            observed = true;
        }

        /// <summary>Stands at a time, until it next observes the server.</summary>
        public void Hold(double time)
        {
            Time = time;
            observed = false;
            running = false;
            Moving = false;
        }

        /// <summary>Brings the clock up to now, and returns the time that has passed on the client's own.</summary>
        public double Advance(double now, double leastTrip)
        {
            if (!observed) return 0;
            double present = now + offset + Math.Min(leastTrip / 2, MaxOneWay);
            double passed = running ? now - advancedAt : 0;
            double behind = present - (Time + passed);
            Moving = !running || behind >= -Slack;
            if (!running || behind > Slack) Time = present;
            else if (Moving) Time += passed + Numbers.Clamp(behind, -Slew * passed, Slew * passed);
            advancedAt = now;
            running = true;
            return passed;
        }
    }
}
