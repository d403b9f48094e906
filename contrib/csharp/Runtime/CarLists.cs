using System.Collections.Generic;

namespace Racekit.Thin
{
    /// <summary>The protocol's Order or Yours. Orders come often, so each is read into the memory of the last.</summary>
    sealed class CarLists
    {
        public readonly List<int> Cars = new List<int>(), LastLaps = new List<int>(), BestLaps = new List<int>();
        public int Course;

        public void Read(JsonReader json)
        {
            Course = 0;
            Cars.Clear();
            LastLaps.Clear();
            BestLaps.Clear();
            for (bool begun = false; json.NextField(ref begun);)
            {
                switch (json.Key)
                {
                    case "course": Course = json.Int(); break;
                    case "cars": Fill(Cars, json); break;
                    case "last_laps": Fill(LastLaps, json); break;
                    case "best_laps": Fill(BestLaps, json); break;
                    default: json.Skip(); break;
                }
            }
        }

        static void Fill(List<int> list, JsonReader json)
        {
            for (bool begun = false; json.NextElement(ref begun);) list.Add(json.Int());
        }
    }
}
