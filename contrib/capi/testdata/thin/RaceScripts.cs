using System;
using System.Linq;
using Racekit.Thin;

/// <summary>The clock, reports and pictures. Each public method is a check.</summary>
static class RaceScripts
{
    const double Tick = 1.0 / 60;
    static readonly CarPose Standing = new CarPose { Rotation = new Quat(0, 0, 0, 1) };

    /// <summary>Does an engine's part of one frame, and returns how many cars it placed.</summary>
    static int Frame(Rig rig, double seconds, byte[] payload = null)
    {
        rig.Now += seconds;
        foreach (Car car in rig.Client.Cars) car.Report(Standing, payload);
        rig.Client.Update();
        int placings = 0;
        CarPose pose;
        foreach (Car car in rig.Client.Cars) placings += car.TakePlacing(out pose) ? 1 : 0;
        return placings;
    }

    /// <summary>Plays a frame for each of some ticks, with the server's poses at every fifth.</summary>
    static int Play(Rig rig, int from, int to, int handover = 1, int flags = 0, byte[] payload = null)
    {
        int placings = 0;
        for (int tick = from; tick < to; tick++)
        {
            if (tick % 5 == 0) rig.Socket.Unread.Enqueue(Rig.Poses(tick, rig.Client.Cars.Length, handover, flags));
            placings += Frame(rig, Tick, payload);
        }
        return placings;
    }

    public static void ReadsAndWritesTheProtocolsExampleInTheTracksUnits()
    {
        const string example = "C1-1B-01-00-58-02-00-00-00-00-02-02-03-00-00-00-00-00-64-00-00-38-FF-FF-32-00-00-B8-0B-00-00-00-00-FF-F7-DF-7F-AB-CD";
        Rig rig = Rig.Seated();
        rig.Hear(
            "{'course':{'id':65537,'length':5000,'cars':[{'seat':1},{'seat':2},{'seat':0,'length':400}],'space':{'unit':500000,'origin':{'x':1000},"
                + "'line':[{'y':100,'width':800}],'branches':[[{'z':50}]],'gates':[{'left':{'x':-50}}]}}}",
            "{'yours':{'course':65537,'cars':[2]}}", "{'pong':{'sent':0}}");
        Course course = rig.Client.Course;
        TrackSpace space = course.Space;
        Car car = rig.Client.OwnCar;
        double[] lengths = { course.Length, car.Entrant.Length, space.Line[0].Position.Y, space.Line[0].Width, space.Branches[0][0].Position.Z, space.Gates[0].Left.X };
        Expect.Equal("100 8 2 16 1 1", string.Join(" ", lengths.Select(Math.Abs)), "the lengths in half metres");

        rig.Hear(example.Split('-').Select(hex => Convert.ToByte(hex, 16)).ToArray());
        CarPose pose;
        Expect.That(car.TakePlacing(out pose), "a placing");
        Expect.Equal(new CarPose(new Vec3(22, -4, 1), new Quat(0, 0, 0, 1), new Vec3(60, 0, 0)), pose, "the pose");
        car.Report(pose, car.Payload, rig.Client.Time - 10); // as of the very tick
        rig.Client.Update();
        Expect.Equal(example, BitConverter.ToString(rig.Socket.Reports.Single()), "the report");
    }

    public static void HoldsACarUntilTheGreenAndWhileItCannotBeReported()
    {
        Rig rig = Rig.Racing(1, 1);
        Car car = rig.Client.OwnCar;
        Expect.Equal(1, Play(rig, 0, 59), "the placings");
        Expect.That(car.Held && rig.Client.Time < 0 && rig.Socket.Reports.Count > 15, "a car that is held and reported in the countdown");
        Play(rig, 59, 65);
        Expect.That(!car.Held, "a start");

        rig.Socket.Reports.Clear();
        Play(rig, 65, 80, flags: 32);
        Expect.That(car.Held && car.Parked && rig.Socket.Reports.Count == 0, "a parked car");
        rig.Hear("{'state':{'phase':'playing','held':true}}");
        Play(rig, 80, 85);
        Expect.That(car.Held && rig.Socket.Reports.Count == 0, "a room that is held");
        Expect.Near(20 * Tick, rig.Client.Time, 1e-9, "the clock of a room that is held");

        rig.Hear("{'state':{'phase':'playing'}}");
        Play(rig, 85, 86);
        Play(rig, 86, 90);
        for (int frame = 0; frame < 60; frame++) Frame(rig, Tick);
        Expect.Near(5.5, rig.Socket.Reports.Count, 0.5, "the reports in the 250 ms after the last poses");
        rig.Drop();
        Expect.That(car.Held, "a car to be held while there is no connection");
    }

    public static void WaitsForAServerThatHasStoodStill()
    {
        Rig rig = Rig.Racing(1, 1);
        Play(rig, 60, 70);
        for (int frame = 0; frame < 60; frame++) Frame(rig, Tick);
        double time = rig.Client.Time;
        rig.Socket.Reports.Clear();
        Play(rig, 70, 110);
        Expect.That(rig.Client.Time == time && rig.Socket.Reports.Count == 0, "no time to pass, and no report from the future");
        Expect.That(rig.Client.OwnCar.Held, "the car to wait with the clock");
        Play(rig, 110, 140);
        Expect.That(rig.Client.Time > time && !rig.Client.OwnCar.Held && rig.Socket.Reports.Count > 0, "the race to go on");
    }

    public static void AsksForARespawnUntilItIsPlaced()
    {
        const int handoverAt = 12, flagsAt = 13;
        Rig rig = Rig.Racing(1, 1);
        Play(rig, 60, 70);
        rig.Client.OwnCar.Respawn();
        rig.Socket.Reports.Clear();
        Play(rig, 70, 80);
        Expect.That(rig.Socket.Reports.Count > 1 && rig.Socket.Reports.All(report => report[flagsAt] == 1), "each report to ask");
        rig.Socket.Reports.Clear();
        Expect.Equal(1, Play(rig, 80, 90, handover: 2), "the placings");
        Expect.That(rig.Socket.Reports.Count > 1 && rig.Socket.Reports.All(report => report[flagsAt] == 0 && report[handoverAt] == 2), "the new handover");
    }

    public static void SimulatesBotsOnlyWhileItHasThem()
    {
        const int header = 10, record = 27 + 32;
        byte[] full = Enumerable.Repeat((byte)1, 32).ToArray();
        Rig rig = Rig.Racing(128, 128);
        Expect.Equal(128, Play(rig, 0, 2, payload: full), "the placings");
        Expect.That(rig.Socket.Reports.All(report => report.Length <= 4096), "messages within the limit");
        Expect.Equal(128 * record, rig.Socket.Reports.Sum(report => report.Length - header), "the bytes of all the records");
        rig.Hear("{'yours':{'course':1,'cars':[0]}}");
        Play(rig, 2, 10, payload: full);
        Expect.Equal(header + record, rig.Socket.Reports.Last().Length, "the bytes for one car");
        rig.Hear("{'yours':{'course':1,'cars':[0,7]}}");
        Expect.Equal(1, Play(rig, 10, 20), "the placings of a bot that is given again");
    }

    public static void GivesEachPushOnceAndNoneFromBeforeAPlacing()
    {
        const string pushed = "{'event':{'kind':'pushed','seat':0,'push':{'x':500,'z':-100}}}";
        Rig rig = Rig.Racing(1, 1);
        Car car = rig.Client.OwnCar;
        Play(rig, 60, 70);
        rig.Hear(pushed, pushed);
        Vec3 push;
        Expect.That(car.TakePush(out push) && push.Equals(new Vec3(10, 0, -2)), "both pushes");
        Expect.That(!car.TakePush(out push), "no third push");
        rig.Hear(pushed);
        Play(rig, 70, 75, handover: 2);
        Expect.That(!car.TakePush(out push), "no push from before the placing");
    }

    public static void TellsOfViolationsAndMissedGates()
    {
        Rig rig = Rig.Racing(2, 2);
        rig.Hear("{'event':{'kind':'violation','seat':1,'time':2500,'data':'teleport','serious':true,'amount':40500}}");
        RoomEvent violation = rig.Client.Notices.Single().Event;
        Expect.That(violation.Car == rig.Client.Cars[1] && violation.Serious && violation.Time == 2.5 && violation.Amount == 40.5, "a bot's violation");
        Play(rig, 60, 61, flags: 64);
        Expect.That(rig.Client.OwnCar.MissedGate, "a missed gate");
    }

    public static void DrawsSmoothlyAtAnyFrameRate()
    {
        foreach (int rate in new[] { 15, 60, 144, 1000 })
        {
            Rig rig = Rig.Racing(1, 0);
            var jitter = new Random(1);
            double start = rig.Now, due = 0, last = 0;
            for (int frame = 0, tick = 0; frame < 6 * rate; frame++)
            {
                for (; due <= rig.Now - start; due = tick * Tick + 0.015 * jitter.NextDouble())
                {
                    rig.Socket.Unread.Enqueue(Rig.Poses(tick, 1));
                    tick += 5;
                }
                rig.After(1.0 / rate);
                double x = rig.Client.Cars[0].Pose.Position.X;
                if (frame > rate) Expect.Near(10, (x - last) * rate, 1, $"the speed drawn at {rate} frames a second");
                last = x;
            }
        }
    }

    public static void CatchesUpAfterTimeInTheBackground()
    {
        // The race begins while there are no updates, and the server parks the car and places it again.
        Rig rig = Rig.Racing(2, 1);
        rig.Socket.Unread.Enqueue(Rig.Json("{'pong':{'sent':0}}"));
        rig.Socket.Unread.Enqueue(Rig.Json("{'event':{'kind':'disconnected','seat':0}}"));
        for (int tick = 0; tick <= 480; tick += 5) rig.Socket.Unread.Enqueue(Rig.Poses(tick, 2, tick < 120 ? 1 : 2));
        Expect.Equal(1, Frame(rig, 8), "the placings");
        Expect.That(rig.Sockets.Count == 1 && rig.Client.Notices.Count == 1, "the same connection, and no notice lost");
        Expect.Near(7, rig.Client.Time, 0.01, "the clock");
        Expect.Near(79, rig.Client.Cars[1].Pose.Position.X, 0.1, "where the rival is drawn");

        // A pose from before a stall is not sent after it.
        Play(rig, 481, 500, handover: 2);
        rig.Client.OwnCar.Report(Standing);
        rig.Socket.Reports.Clear();
        rig.Socket.Unread.Enqueue(Rig.Poses(560, 2, 2));
        rig.After(1);
        Expect.Equal(0, rig.Socket.Reports.Count, "the reports");
    }

    public static void ARaceMakesNoGarbage()
    {
        const int ticks = 1200, warmTicks = 120;
        Rig rig = Rig.Racing(8, 2);
        rig.Socket.Forgetful = true;
        byte[][] poses = Enumerable.Range(0, ticks / 5).Select(i => Rig.Poses(5 * i, 8)).ToArray();
        byte[] pong = Rig.Json("{'pong':{'sent':1}}"), payload = new byte[8];
        byte[] order = Rig.Json("{'order':{'course':1,'cars':[7,6,5,4,3,2,1,0],'last_laps':[61000],'best_laps':[60500]}}");
        long before = 0;
        for (int tick = 0; tick < ticks; tick++)
        {
            if (tick == warmTicks) before = GC.GetAllocatedBytesForCurrentThread();
            if (tick % 5 == 0) rig.Socket.Unread.Enqueue(poses[tick / 5]);
            if (tick % 15 == 0) rig.Socket.Unread.Enqueue(order);
            if (tick % 30 == 0) rig.Socket.Unread.Enqueue(pong);
            Frame(rig, Tick, payload);
        }
        Expect.That(before > 0, "a runtime that counts");
        Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before, "the bytes allocated");
        Expect.That(rig.Socket.Sent > ticks / 4, "reports and pings");
        Car car = rig.Client.OwnCar;
        Expect.That(car.Place == 8 && car.LastLap == 61 && car.BestLap == 60.5, "the order");
    }

    /// <summary>Damages good messages at random, from a fixed seed.</summary>
    public static void NoMessageMakesItThrowOrDrawNonsense()
    {
        byte[][] seeds =
        {
            Rig.Poses(70, 2),
            Rig.Json("{'course':{'id':1,'green':1e3,'cars':[{},{}],'splits':[1],'space':{'unit':10,'origin':{'x':1},'line':[{'x':1}],'branches':[[{}]],'gates':[{}]}}}"),
            Rig.Json("{'state':{'held':false,'seats':[{'name':'\\u0041\\n','loadout':{'class':'a'}}],'set':{'standings':[{'races':[{'time':1}]}]}}}"),
            Rig.Json("{'order':{'course':1,'cars':[1,0],'last_laps':[1],'best_laps':[]}}"),
            Rig.Json("{'event':{'kind':'pushed','seat':0,'time':5,'push':{'x':12}}}"),
            Rig.Json("{'yours':{'course':1,'cars':[1,9]}}"),
            Rig.Json("{'pong':{'sent':1e9}}"),
        };
        byte[] marks = Rig.Json("{}[]',:\\-e09nu");
        var random = new Random(1);
        for (int round = 0; round < 5000; round++)
        {
            Rig rig = Rig.Racing(2, 1);
            byte[] message = seeds[round % seeds.Length].ToArray();
            for (int harm = random.Next(3); harm >= 0; harm--)
            {
                message[random.Next(message.Length)] = random.Next(2) == 0 ? (byte)random.Next(256) : marks[random.Next(marks.Length)];
            }
            rig.Hear(random.Next(4) == 0 ? message.Take(random.Next(message.Length)).ToArray() : message);
            Play(rig, 75, 81);
            foreach (Car car in rig.Client.Cars)
            {
                Quat q = car.Pose.Rotation;
                Expect.Near(1, q.X * q.X + q.Y * q.Y + q.Z * q.Z + q.W * q.W, 1e-9, "the size of a rotation");
                Expect.Near(0, car.Pose.Position.X, double.MaxValue, "a position");
            }
        }
    }
}
