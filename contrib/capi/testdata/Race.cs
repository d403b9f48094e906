// Plays the kart game, and then meets a library's panic, against the host at the URL that it is given.
using System;
using System.Linq;
using System.Threading;
using Racekit;

static class Race
{
    const string Name = "Zoë \"Z\" \\o/";

    static void Main(string[] args)
    {
        Check(Refusal(() => new Client("", "")).Message.Contains("no URLs"), "a client needs a URL");
        // The first URL cannot be dialled, so the client moves on to the second.
        var client = new Client("nonsense " + args[0], "secret");
        using (client)
        {
            Check(!client.Say("wave"), "nothing is sent before there is a connection");
            Check(Refusal(() => client.Drive(new Controls { Steer = 2 })).Message.Contains("steer"), "a refusal names its cause");
            client.Assist();
            client.Join(new Join { Way = "host", Mode = args[1], Name = Name, Loadout = new Loadout { Vehicle = args[1] == "kart" ? "sturdy" : null } });
            while (client.View.Joining) Frame(client);
            Check(client.Text(TextKind.Refusal) == "", "the join is taken");
            for (int slot = 1; slot < 8; slot++) client.Send(new Command("slot") { Slot = slot, On = true });
            Check(client.Send(new Command("start")), "the start is sent");
            if (args[1] == "kart") Kart(client);
            else if (args[1] == "stunts") Stunts(client);
            else Panic(client);
        }
        try { client.Update(); }
        catch (ObjectDisposedException) { Console.WriteLine("passed"); }
    }

    static void Stunts(Client client)
    {
        while (client.View.Car < 0 || Own(client).Distance < 20) Frame(client);
        Check(client.View.Predicted && client.View.Mismatches == 0 && client.Cars.Count == 8, "rigid cars are predicted on the mesh that was fetched");
        var triangles = client.ReadTriangles();
        Check(triangles.Count > 1000 && triangles.Any(t => t.Resets) && triangles.Any(t => !t.Resets && t.Az > 1), "the mesh can be drawn");
    }

    static void Kart(Client client)
    {
        bool box = false, hazard = false, dropped = false, lapped = false;
        for (int frame = 0; client.View.Car < 0 || !Own(client).Finished; frame++)
        {
            Frame(client, frame % 30 == 0 ? 1 : 0);
            if (client.View.Clock > 2 && !dropped)
            {
                client.Lost(0, "unplugged");
                dropped = true;
            }
            if (frame % 100 == 0) GC.Collect();
            for (int i = 0; i < client.Props.Count; i++)
                box |= client.Props.Array[i].Kind == PropKind.Zone && client.Text(TextKind.PropName, i) == "box";
            hazard |= client.Props.Any(p => p.Kind > 0);
            lapped |= client.Events.Any(e => e.Kind == EventKind.LapDone);
        }
        Check(client.View.Predicted && client.View.Mismatches == 0, "the whole race is predicted");
        Check(box && hazard && lapped && dropped, "the rules' props and the events are seen");
        Check(client.Cars.Count == 8 && Own(client).Laps == 1 && Own(client).LastLap > 5, "the lap is timed");
        Check(client.Text(TextKind.CarName, client.View.Car) == Name, "a name comes back as it was sent");
        Check(client.Text(TextKind.State).Contains("\"vehicle\":\"sturdy\""), "the state has the loadout");
        Check(client.Send(new Command("leave")), "the leave is sent");
        while (client.View.Seat >= 0) Frame(client);
    }

    static void Panic(Client client)
    {
        var panic = Refusal(() => { while (true) Frame(client); });
        Check(panic.Status == Status.Panic && client.View.Link == Link.Closed, "a panic closes the client");
        client.Update();

        // The runtime's own faults still reach it, though Go has put its signal handlers first.
        try { Console.WriteLine(Environment.GetEnvironmentVariable("RACEKIT_NO_SUCH_VARIABLE").Length); }
        catch (NullReferenceException) { return; }
        Check(false, "a null reference throws");
    }

    static Car Own(Client client) => client.Cars.Array[client.View.Car];

    // Takes a picture, and steers for the centre line 12 m ahead.
    static void Frame(Client client, int buttons = 0)
    {
        Thread.Sleep(16);
        client.Update();
        if (client.View.Car < 0) return;
        Car car = Own(client);
        int count = client.Sections.Count;
        Section aim = client.Sections.Array[(int)((car.Distance + 12) / client.View.LapLength * count + count) % count];
        double steer = -3 * Math.Sin(Math.Atan2(aim.Y - car.Y, aim.X - car.X) - car.Heading);
        client.Drive(new Controls { Steer = Math.Max(-1, Math.Min(1, steer)), Throttle = 1, Buttons = buttons });
    }

    static RacekitException Refusal(Action call)
    {
        try { call(); }
        catch (RacekitException e) { return e; }
        throw new Exception("the call was not refused");
    }

    static void Check(bool ok, string claim)
    {
        if (!ok) throw new Exception("it is not so that " + claim);
    }
}
