using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Racekit.Thin;

/// <summary>Plays the recorded exchange, as "Testing a client" in docs/protocol.md says.</summary>
sealed class Recorded
{
    const double RoundTripMs = 150;

    readonly Rig rig = new Rig(player: "secret");
    readonly Queue<Node> pings = new Queue<Node>();
    double greenMs;
    int pictures, reports; // that have been checked

    Client Client => rig.Client;

    public static void Check(string path)
    {
        var recorded = new Recorded();
        foreach (Node step in Node.Parse(File.ReadAllText(path)).Items)
        {
            try { recorded.Play(step); }
            catch (Exception e) { throw new Exception($"at {step["at"].Source} ms: {e.Message}", e); }
        }
        Expect.That(recorded.pictures > 0 && recorded.reports > 0, "pictures and reports in the exchange");
    }

    void Play(Node step)
    {
        rig.Now = step["at"].Number / 1000;
        if (step["open"].Exists)
        {
            Expect.That(!rig.Socket.Disposed && !rig.Socket.Opened, "the client to be dialling");
            rig.Socket.Opened = true;
        }
        while (pings.Count > 0 && pings.Peek()["sent"].Number + RoundTripMs <= step["at"].Number)
        {
            rig.Socket.Unread.Enqueue(Rig.Json("{'pong':" + pings.Dequeue().Source + "}"));
        }
        foreach (Node message in step["receive"].Items)
        {
            rig.Socket.Unread.Enqueue(message.IsText ? Bytes(message) : Encoding.UTF8.GetBytes(message.Source));
            if (!message.IsText && message["course"].Exists) greenMs = message["course"]["green"].Number * 1000 / 60;
        }
        Client.Update();
        if (step["show"].Exists) CheckPicture(step["show"]);
        CheckPlacings(step["place"]);
        CheckEvents(step["events"]);
        Act(step);
        Client.Update();
        CheckSent(step["send"]);
    }

    void Act(Node step)
    {
        Node join = step["join"];
        if (join.Exists) Client.Join(Join.Quick(join["mode"].Text, join["name"].Text));
        if (step["command"].Exists) Client.Send(new Command(step["command"]["kind"].Text));
        foreach (Node car in step["respawn"].Items) Client.Cars[car.Int].Respawn();
        if (step["drop"].Exists)
        {
            rig.Socket.Loss = "dropped";
            pings.Clear();
        }
        foreach (Node report in step["report"].Items) Client.Cars[report["car"].Int].Report(PoseOf(report), Bytes(report["payload"]));
    }

    void CheckPicture(Node show)
    {
        Set set = Client.State.Set;
        Expect.Equal(show["phase"].Text, set.Phase, "the phase");
        ExpectList(show["unearned"], set.Standings.Where(line => line.Unearned).Select(line => line.Seat), "the unearned seats");
        if (!show["clock"].Exists) return;
        pictures++;
        Expect.Near(show["clock"].Number, greenMs + Client.Time * 1000, 5, "the clock");
        ExpectList(show["yours"], Client.Cars.Where(car => car.Yours).Select(car => car.Index), "the client's cars");
        ExpectList(show["order"], Client.Cars.OrderBy(car => car.Place).Select(car => car.Index), "the order");
        foreach (Node other in show["others"].Items)
        {
            Car car = Client.Cars[other["car"].Int];
            ExpectPose(PoseOf(other), car.Pose, 0.3, $"car {car.Index}");
            Expect.Equal(other["payload"].Text.PadRight(64, '0'), Hex(car.Payload), "the payload");
        }
    }

    void CheckPlacings(Node wanted)
    {
        foreach (Car car in Client.Cars)
        {
            Node placing = wanted.Items.Find(each => each["car"].Int == car.Index);
            CarPose pose;
            Expect.Equal(placing != null, car.TakePlacing(out pose), $"the placing of car {car.Index}");
            if (placing != null) ExpectPose(PoseOf(placing), pose, 0.001, $"the placing of car {car.Index}");
        }
    }

    void CheckEvents(Node wanted)
    {
        string[] kinds = { "violation", "missed gate", "pushed" };
        RoomEvent[] events = Client.Notices.Select(notice => notice.Event).Where(happened => kinds.Contains(happened?.Kind)).ToArray();
        Expect.Equal(wanted.Items.Count, events.Length, "the number of events");
        for (int i = 0; i < events.Length; i++)
        {
            Node want = wanted.Items[i];
            Expect.Equal($"{want["kind"].Text} {want["car"].Int} {want["serious"].Exists}", $"{events[i].Kind} {events[i].Car.Index} {events[i].Serious}", "an event");
            if (want["offence"].Exists) Expect.Equal(want["offence"].Text, events[i].Data, "the offence");
            if (!want["push"].Exists) continue;
            Vec3 push;
            Expect.That(events[i].Car.TakePush(out push), "a push");
            Expect.Near(0, Length(VectorOf(want["push"]) - push), 0.001, "the error in a push");
        }
    }

    void CheckSent(Node wanted)
    {
        var texts = new List<string>();
        foreach (Node request in rig.Socket.Texts.Select(Node.Parse))
        {
            if (request["ping"].Exists) pings.Enqueue(request["ping"]);
            else texts.Add(request.Canonical);
        }
        Expect.Equal(string.Join(" ", wanted.Items.Where(item => !item.IsText).Select(item => item.Canonical)), string.Join(" ", texts), "the requests");
        byte[][] packed = wanted.Items.Where(item => item.IsText).Select(Bytes).ToArray();
        Expect.Equal(packed.Length, rig.Socket.Reports.Count, "the number of reports");
        for (int i = 0; i < packed.Length; i++) CheckReport(packed[i], rig.Socket.Reports[i]);
        rig.Socket.Texts.Clear();
        rig.Socket.Reports.Clear();
    }

    /// <summary>Positions may differ a little. The rest has been rounded twice in the file, so it may be one step off.</summary>
    void CheckReport(byte[] wanted, byte[] got)
    {
        const int header = 10, record = 27, position = 8, velocity = 17, rotation = 23;
        reports++;
        Expect.Equal(wanted.Length, got.Length, "the size of a report");
        for (int at = header; at < wanted.Length; at += record + wanted[at + 1])
        {
            for (int axis = 0; axis < 3; axis++)
            {
                Expect.Near(Signed(wanted, at + position + 3 * axis, 3), Signed(got, at + position + 3 * axis, 3), 15, "a position in cm");
                Expect.Near(Signed(wanted, at + velocity + 2 * axis, 2), Signed(got, at + velocity + 2 * axis, 2), 1, "a velocity in cm/s");
                int shift = 2 + 10 * axis;
                Expect.Near(Signed(wanted, at + rotation, 4) >> shift & 1023, Signed(got, at + rotation, 4) >> shift & 1023, 1, "a part of a rotation");
            }
            Expect.Equal(wanted[at + rotation] & 3, got[at + rotation] & 3, "a rotation's largest part");
            Array.Copy(wanted, at + position, got, at + position, record - position);
        }
        Expect.Equal(Hex(wanted), Hex(got), "the rest of a report");
    }

    static int Signed(byte[] bytes, int at, int size) => BitConverter.ToInt32(bytes, at + size - 4) >> (32 - 8 * size);

    static void ExpectList(Node wanted, IEnumerable<int> got, string what) =>
        Expect.Equal(string.Join(" ", wanted.Items.Select(item => item.Source)), string.Join(" ", got), what);

    static void ExpectPose(CarPose wanted, CarPose got, double within, string what)
    {
        Quat a = wanted.Rotation, b = got.Rotation;
        Expect.Near(0, Length(wanted.Position - got.Position), within, "the error in the position of " + what);
        Expect.Near(0, Length(wanted.Velocity - got.Velocity), within, "the error in the velocity of " + what);
        Expect.Near(1, Math.Abs(a.X * b.X + a.Y * b.Y + a.Z * b.Z + a.W * b.W), 2e-4, "the likeness of the rotation of " + what);
    }

    static double Length(Vec3 v) => Math.Sqrt(v.X * v.X + v.Y * v.Y + v.Z * v.Z);

    static Vec3 VectorOf(Node list) => new Vec3(list.Items[0].Number, list.Items[1].Number, list.Items[2].Number);

    static CarPose PoseOf(Node pose)
    {
        List<Node> q = pose["rot"].Items;
        return new CarPose(VectorOf(pose["pos"]), new Quat(q[0].Number, q[1].Number, q[2].Number, q[3].Number), VectorOf(pose["vel"]));
    }

    static byte[] Bytes(Node hex) => Enumerable.Range(0, hex.Text.Length / 2).Select(i => Convert.ToByte(hex.Text.Substring(2 * i, 2), 16)).ToArray();

    static string Hex(byte[] bytes) => string.Concat(bytes.Select(each => each.ToString("x2")));
}
