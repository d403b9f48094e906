using System;

namespace Racekit.Thin
{
    /// <summary>All that the client knows of one course: its clock and its cars. It takes poses in, and sends reports.</summary>
    sealed class Race
    {
        const int MaxCars = 256; // as a record has one byte for its car
        const int ReportTicks = 3;
        // When no poses have come for this many seconds, the server may have stopped, so nothing is reported.
        const double MaxQuiet = 0.25;

        public readonly Course Course;
        public readonly Car[] Cars;

        readonly Link link;
        readonly RaceClock clock = new RaceClock();
        readonly PackedWriter writer = new PackedWriter();
        long newestTick = -1, reportedTick = -ReportTicks;
        double posesAt = double.NegativeInfinity; // when the newest came

        public Race(Course course, Link link, Func<double> ownClock)
        {
            if (course.Entrants.Length > MaxCars) throw new FormatException("its course has too many cars");
            Course = course;
            this.link = link;
            Cars = new Car[course.Entrants.Length];
            for (int i = 0; i < Cars.Length; i++) Cars[i] = new Car(i, course.Entrants[i], ownClock);
        }

        /// <summary>Seconds since the green.</summary>
        public double Time => clock.Time - Course.Green;
        public double TimeLeft { get; private set; }

        public Car CarOf(int seat)
        {
            foreach (Car car in Cars)
            {
                if (seat >= 0 && car.Entrant.Seat == seat) return car;
            }
            return null;
        }

        public void ReceivePoses(PackedReader poses)
        {
            if (poses.Course != (Course.Id & 0xFFFF) || poses.Tick < newestTick) return;
            newestTick = poses.Tick;
            posesAt = link.Now;
            TimeLeft = poses.TimeLeft;
            clock.Observe(link.Now, (double)poses.Tick / Packed.TickRate);
            KeepTime();
            while (poses.HasRecord)
            {
                Record record = poses.Next(Course.Space);
                if (record.Car < Cars.Length) Cars[record.Car].Receive(record, poses.Tick, clock.Time, Course.Space);
            }
        }

        public void ReceiveYours(CarLists yours)
        {
            if (yours.Course != Course.Id) return;
            foreach (Car car in Cars) car.SetYours(yours.Cars.Contains(car.Index));
        }

        public void ReceiveOrder(CarLists order)
        {
            if (order.Course != Course.Id) return;
            foreach (Car car in Cars)
            {
                car.Place = order.Cars.IndexOf(car.Index) + 1;
                car.LastLap = car.Index < order.LastLaps.Count ? order.LastLaps[car.Index] / 1000.0 : 0;
                car.BestLap = car.Index < order.BestLaps.Count ? order.BestLaps[car.Index] / 1000.0 : 0;
            }
        }

        public void ReceiveEvent(RoomEvent happened)
        {
            happened.Car = CarOf(happened.Seat);
            if (happened.Kind == "pushed") happened.Car?.Push(happened.Push * Course.Space.Centimetre);
        }

        /// <summary>Moves the clock, takes each car's picture, and sends any reports that are due.</summary>
        public void Advance(bool held, bool seated)
        {
            if (held) clock.Hold((double)Math.Max(newestTick, 0) / Packed.TickRate);
            KeepTime();
            bool running = seated && clock.Moving;
            foreach (Car car in Cars) car.Advance(clock.Time, running && Time >= car.Index * Course.Interval);
            if (running && link.Now - posesAt <= MaxQuiet) Report();
        }

        void KeepTime()
        {
            double passed = clock.Advance(link.Now, link.LeastTrip);
            foreach (Car car in Cars) car.AdjustLag(passed);
        }

        void Report()
        {
            const double rounding = 1e-6;
            long tick = (long)Math.Ceiling(clock.Time * Packed.TickRate - 0.5 - rounding); // the nearest, or the earlier of two
            if (tick < reportedTick + ReportTicks) return;
            double tickTime = link.Now - (clock.Time - (double)tick / Packed.TickRate); // on the client's own clock
            writer.Begin(Course.Id, tick);
            foreach (Car car in Cars)
            {
                Record record;
                if (!car.TakeReport(tickTime, out record)) continue;
                reportedTick = tick;
                if (writer.IsFull)
                {
                    link.Send(writer.Message, false);
                    writer.Begin(Course.Id, tick);
                }
                writer.Add(record, Course.Space);
            }
            if (writer.HasRecord) link.Send(writer.Message, false);
        }
    }
}
