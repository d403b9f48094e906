using System;

namespace Racekit.Thin
{
    /// <summary>The latest few of some measurements. With none, their least and their median are 0.</summary>
    sealed class Recent
    {
        readonly double[] values;
        int next;

        public Recent(int kept) { values = new double[kept]; }

        public int Count { get; private set; }

        public void Add(double value)
        {
            values[next] = value;
            next = (next + 1) % values.Length;
            Count = Math.Min(Count + 1, values.Length);
        }

        public void Clear()
        {
            next = 0;
            Count = 0;
        }

        public double Least() => Ranked(0);

        public double Median() => Ranked(Count / 2);

        /// <summary>The greatest value that has no more than some others below it. Array.Sort would make garbage on Mono.</summary>
        double Ranked(int rank)
        {
            double found = double.NegativeInfinity;
            for (int i = 0; i < Count; i++)
            {
                int below = 0;
                for (int j = 0; j < Count; j++)
                {
                    if (values[j] < values[i]) below++;
                }
                if (below <= rank) found = Math.Max(found, values[i]);
            }
            return Count == 0 ? 0 : found;
        }
    }
}
