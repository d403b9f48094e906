using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Racekit.Thin;

/// <summary>Races against a real host, round a hilly circle in Unity's axes. It says "restart" to have the host restarted.</summary>
static class Live
{
    static readonly List<Game> games = new List<Game>();

    public static void Check(string url, string bookedToken)
    {
        Game ann = Start(url, "ann", Join.Private("race", "Ann"));
        Until("a private room", () => ann.Client.State != null);
        Game bo = Start(url, "bo", Join.ByCode(ann.Client.State.Code, "Bø"));
        Game fan = Start(url, "fan", Join.Watch(ann.Client.State.Code));
        Game cheat = Start(url, "cheat", Join.ByToken(bookedToken));
        Game passer = Start(url, "passer", Join.Quick("race"));
        Until("every seat", () => games.All(game => game.Client.State != null));
        Expect.Equal("booked quick Bø", $"{cheat.Client.State.Kind} {passer.Client.State.Kind} {bo.Client.State.Seats[1].Name}", "the rooms and the name");
        passer.Client.Leave();
        ann.Client.Send(new Command("slot") { Slot = 2, On = true });
        ann.Client.Send(new Command("start"));

        Until("the race", () => ann.Client.Time > 1 && cheat.Client.Time > 1);
        Expect.Equal(3, ann.Client.Cars.Concat(bo.Client.Cars).Count(car => car.Yours), "the cars that are simulated, with the bot");
        cheat.Jump(Math.PI * 0.75);
        bo.InBackground = true;
        Until("Bø's car to be parked", () => ann.Client.Cars[1].Parked && ann.Client.Cars[1].Ghost);
        int placings = bo.Placings;
        bo.InBackground = false;
        Until("Bø's return", () => bo.Placings > placings && !bo.Client.OwnCar.Held);

        placings = ann.Placings;
        ann.Client.OwnCar.Respawn();
        Until("Ann's respawn", () => ann.Placings > placings && ann.Heard("respawned"));

        Course course = ann.Client.Course;
        double distance = ann.Client.OwnCar.Distance;
        Console.WriteLine("restart");
        Until("the connection to end", () => ann.Client.Status == Status.Reconnecting);
        Until("the race to go on", () => ann.Client.Course != course && ann.Client.OwnCar?.Held == false);
        Expect.That(distance > 20 && ann.Client.OwnCar.Distance >= distance - 1, "no distance to be lost");

        Until("the results", () => new[] { ann, bo, fan }.All(game => game.Client.State?.Set.Phase == "final"));
        Standing[] standings = fan.Client.State.Set.Standings;
        Expect.Equal(3, standings.Count(line => line.Time > 0 && !line.Races.Single().Estimate), "the finishers");
        RoomEvent finish = ann.Events.Single(happened => happened.Kind == "finished" && happened.Seat == 0);
        Expect.Near(finish.Time, standings.Single(line => line.Seat == 0).Time, 0.002, "Ann's time");
        Expect.That(!ann.Heard("violation") && !bo.Heard("violation"), "no violation for honest cars");
        Expect.That(cheat.Events.Any(happened => happened.Kind == "violation" && happened.Serious), "a serious violation for the cheat");
        Expect.That(ann.Pushes > 0, "a boost from the pad");
        Expect.That(fan.Drawn > 100, "the spectator to have drawn moving cars");
        foreach (Game game in games) game.Client.Dispose();
    }

    static Game Start(string url, string player, Join join)
    {
        var game = new Game(new Client(url, player));
        game.Client.Join(join);
        games.Add(game);
        return game;
    }

    static void Until(string what, Func<bool> done)
    {
        for (var waited = Stopwatch.StartNew(); !done(); Thread.Sleep(10))
        {
            if (waited.Elapsed.TotalSeconds > 40) throw new Exception($"waited in vain for {what}:\n{string.Join("\n", games)}");
            foreach (Game game in games) game.Frame();
        }
    }
}

/// <summary>A game whose engine moves its cars round the circle.</summary>
sealed class Game
{
    // As thin_test.go has the track.
    const double Radius = 50, Hill = 2;
    const double Speed = 30, Acceleration = 15;
    const byte Lights = 0xA5;

    sealed class Body
    {
        public double Angle, Radius, Speed;
    }

    public readonly Client Client;
    public readonly List<RoomEvent> Events = new List<RoomEvent>();
    public bool InBackground;
    public int Placings, Pushes, Drawn;

    readonly Dictionary<Car, Body> bodies = new Dictionary<Car, Body>();
    double time;

    public Game(Client client) { Client = client; }

    public bool Heard(string kind) => Events.Any(happened => happened.Kind == kind);

    public void Jump(double angle) => bodies[Client.OwnCar].Angle += angle;

    public override string ToString() =>
        $"{Client.Player}: {Client.Status} {Client.Loss} at {Client.Time}, {Client.OwnCar?.Distance}: {string.Join(", ", Events.Select(e => e.Kind + " " + e.Data))}";

    public void Frame()
    {
        if (InBackground) return;
        Client.Update();
        foreach (Notice notice in Client.Notices)
        {
            Expect.Equal(null, notice.Error?.Text, Client.Player + "'s error");
            if (notice.Event != null) Events.Add(notice.Event);
        }
        // As an engine does, it makes up for only a short stall.
        double passed = Math.Max(Math.Min(Client.Time - time, 0.1), 0);
        time = Client.Time;
        foreach (Car car in Client.Cars)
        {
            if (car.Yours) Simulate(car, passed);
            else if (car.Visible) Draw(car);
        }
    }

    void Simulate(Car car, double passed)
    {
        CarPose placing;
        if (car.TakePlacing(out placing))
        {
            Vec3 at = placing.Position;
            bodies[car] = new Body { Angle = Math.Atan2(at.Z, at.X), Radius = Math.Sqrt(at.X * at.X + at.Z * at.Z) };
            Placings++;
        }
        Body body;
        if (!bodies.TryGetValue(car, out body)) return;
        double sin = Math.Sin(body.Angle), cos = Math.Cos(body.Angle);
        Vec3 push;
        if (car.TakePush(out push))
        {
            Expect.Near(5, push.Z * cos - push.X * sin, 1, "the push along the nose");
            Pushes++;
        }
        body.Speed = car.Held ? 0 : Math.Min(body.Speed + Acceleration * passed, Speed);
        body.Angle += body.Speed * passed / body.Radius;
        car.Report(PoseOf(body), new byte[] { Lights, (byte)car.Index });
    }

    static CarPose PoseOf(Body body)
    {
        double sin = Math.Sin(body.Angle), cos = Math.Cos(body.Angle);
        return new CarPose(
            new Vec3(body.Radius * cos, Hill * sin, body.Radius * sin),
            new Quat(0, -Math.Sin(body.Angle / 2), 0, Math.Cos(body.Angle / 2)),
            new Vec3(-sin, Hill * cos / body.Radius, cos) * body.Speed);
    }

    void Draw(Car car)
    {
        Vec3 at = car.Pose.Position, velocity = car.Pose.Velocity;
        if (velocity.X * velocity.X + velocity.Z * velocity.Z < 400 || car.Payload[0] == 0) return;
        Expect.Near(Radius, Math.Sqrt(at.X * at.X + at.Z * at.Z), 6, "a rival's distance from the middle");
        Expect.Near(Hill * at.Z / Radius, at.Y, 0.5, "a rival's height");
        Expect.That(car.Payload[0] == Lights && car.Payload[1] == car.Index, "a rival's own payload");
        Drawn++;
    }
}
