using System;
using System.Linq;
using Racekit.Thin;

/// <summary>Joining, and keeping the seat. Each public method is a check.</summary>
static class LinkScripts
{
    const string Seated = "{'seated':{'seat':0,'token':'secret'}}";

    public static void JoinsInEachWay()
    {
        Action<Join, string> sends = (join, fields) =>
        {
            var rig = new Rig();
            rig.Client.Join(join);
            rig.Open();
            Expect.Equal("{'hello':{'version':2,'player':'ann','poses':true}}", rig.Socket.Texts[0].Replace('"', '\''), "the hello");
            Expect.Equal("{'join':{" + fields + "}}", rig.LastJoin, "the join");
            Expect.Equal(Status.Joining, rig.Client.Status, "the status");
        };
        sends(Join.Quick("race", "Å\\\n"), @"'way':'quick','mode':'race','name':'Å\\\u000a'");
        sends(Join.Private("race"), "'way':'host','mode':'race'");
        sends(Join.ByCode("ABC"), "'way':'code','code':'ABC'");
        sends(Join.ByToken("booked"), "'way':'token','token':'booked'");
        sends(Join.Watch(room: "7"), "'way':'watch','room':'7'");
    }

    public static void GetsItsSeatBackThroughAnOutage()
    {
        Rig rig = Rig.Seated();
        foreach (double wait in new[] { 0.1, 0.2, 0.4, 0.8, 1, 1 })
        {
            rig.Drop();
            Expect.Equal(Status.Reconnecting, rig.Client.Status, "the status");
            Expect.Near(0.75 * wait, rig.AwaitDial(), 0.25 * wait + 0.011, "the wait");
        }
        Expect.That(rig.Client.State != null && rig.Client.Loss == "cut", "the room to stay, and the loss to be told");
        Expect.That(!rig.Client.Say("hello"), "nothing to be sent");
        rig.Open();
        rig.Hear("{'error':{'code':'unavailable','request':'join'}}");
        Expect.Equal(0, rig.Client.Notices.Count, "the notices of a room that is between hosts");
        rig.Open();
        Expect.Equal("{'join':{'way':'token','token':'secret'}}", rig.LastJoin, "the join");
        rig.Hear(Seated);
        Expect.That(rig.Client.Status == Status.Seated && rig.Client.Loss == null, "the seat back");
    }

    public static void FollowsAMoveToAnotherHost()
    {
        Rig rig = Rig.Seated();
        rig.Hear("{'seated':{'seat':2,'token':'moved'}}", "{'error':{'code':'unavailable','fatal':true}}");
        rig.Drop();
        rig.Open();
        Expect.Equal("{'join':{'way':'token','token':'moved'}}", rig.LastJoin, "the join");
    }

    public static void ReadsRatings()
    {
        Rig rig = Rig.Seated();
        rig.Hear("{'state':{'phase':'finished','seats':[{'rating':880,'rating_change':-20}]}}", "{'board':{'mode':'race','season':'2026-12'}}");
        Expect.That(rig.Client.State.Seats[0].Rating == 880 && rig.Client.State.Seats[0].RatingChange == -20, "the rating and its change");
        Expect.Equal("2026-12", rig.Client.Notices[0].Board.Season, "the season");
    }

    public static void ASpectatorWatchesAgain()
    {
        var rig = new Rig();
        rig.Client.Join(Join.Watch("ABC"));
        rig.Open();
        rig.Hear("{'seated':{'seat':-1}}");
        rig.Drop();
        rig.Open();
        Expect.Equal("{'join':{'way':'watch','code':'ABC'}}", rig.LastJoin, "the join");
    }

    public static void GivesUpOnSilenceButWaitsLongerForAJoin()
    {
        Rig rig = Rig.Seated();
        rig.After(1.9);
        Expect.That(!rig.Socket.Disposed, "patience");
        rig.After(0.2);
        Expect.That(rig.Socket.Disposed, "a hang-up");
        rig.Open();
        rig.After(5.9);
        Expect.That(!rig.Socket.Disposed, "patience over a join");
        rig.After(0.2);
        Expect.That(rig.Socket.Disposed, "a hang-up over a join");
    }

    public static void TriesEachUrlAndFollowsARedirect()
    {
        var rig = new Rig("ws://a ws://b");
        rig.Client.Join(Join.ByCode("ABC"));
        rig.AwaitDial();
        rig.Drop();
        rig.Open();
        rig.Hear("{'error':{'code':'redirect','request':'join','url':'ws://c'}}");
        rig.Open();
        Expect.Equal("ws://a ws://b ws://c", string.Join(" ", rig.Sockets.Select(socket => socket.Url)), "the URLs");
        Expect.Equal("{'join':{'way':'code','code':'ABC','redirected':true}}", rig.LastJoin, "the join");
        rig.Hear("{'error':{'code':'redirect','request':'join','url':'ws://c'}}");
        Expect.That(rig.AwaitDial() > 0.05, "a pause in a loop of redirects");
    }

    public static void StopsForGoodWhenTurnedAway()
    {
        foreach (string code in new[] { "replaced", "denied", "version" })
        {
            Rig rig = Rig.Seated();
            rig.Socket.Loss = "closed";
            rig.Hear("{'error':{'code':'" + code + "','text':'why','fatal':true}}");
            Expect.Equal(code, rig.Client.Notices.Single().Error.Code, "the notice");
            rig.After(10);
            Expect.That(rig.Client.Status == Status.Closed && rig.Client.Loss == "why" && rig.Sockets.Count == 1, "an end at " + code);
            rig.Client.Dispose();
        }
    }

    public static void ReconnectsOnceWhenItsOwnLateJoinReplacesIt()
    {
        Rig rig = Rig.Seated();
        rig.Drop();
        rig.Open();
        rig.Drop(); // with its join unanswered
        foreach (Status after in new[] { Status.Reconnecting, Status.Closed })
        {
            rig.Open();
            rig.Hear(Seated, "{'error':{'code':'replaced','fatal':true}}");
            Expect.Equal(after, rig.Client.Status, "the status");
        }
    }

    public static void CanJoinAgainAfterARefusalALossOrLeaving()
    {
        Action<Rig>[] ends =
        {
            rig => rig.Hear("{'error':{'code':'seat_lost'}}"),
            rig => rig.Client.Send(new Command("leave")),
            rig =>
            {
                rig.Drop();
                rig.Open();
                rig.Hear("{'error':{'code':'token','request':'join'}}");
            },
        };
        foreach (Action<Rig> end in ends)
        {
            Rig rig = Rig.Racing(1, 1);
            Expect.Throws<InvalidOperationException>(() => rig.Client.Join(Join.Quick("race")), "leave first");
            end(rig);
            rig.Hear("{'state':{'phase':'playing'}}"); // which was on its way
            Client client = rig.Client;
            Expect.That(client.Status == Status.Unseated && client.Token == null && client.State == null && client.Cars.Length == 0, "no seat");
            client.Join(Join.ByCode("ABC"));
            rig.Hear("{'error':{'code':'full','request':'join'}}");
            Expect.That(client.Status == Status.Unseated && client.Notices.Single().Error.Code == "full", "a refusal");
        }
    }

    public static void ReadsWhatTheProtocolAllows()
    {
        Rig rig = Rig.Seated();
        rig.Hear(
            "{'later':{'a':[1,-2.5e3,{'b':'\\'}'},true,null]}}",
            " { 'frame' : null, 'state' : {'host':-1.0,'starts_in':1500,'code':null,'set':null,'new':[],\n'seats':[{'name':'\\u003cÅ\\ud83d\\ude00\\n😀'},null]}}",
            "{'board':{'top':[{'rank':1,'time':61250,'own':true}],'around':null}}",
            "{'rooms':{'listed':[{'code':'ABC','people':2}]}}",
            "{'custom':'AQI='}");
        State state = rig.Client.State;
        Expect.That(state.Host == -1 && state.StartsIn == 1.5 && state.Code == "" && state.Set == null && state.Seats.Length == 2, "the state");
        Expect.Equal("<Å😀\n😀", state.Seats[0].Name, "the name");
        Expect.Equal(61.25, rig.Client.Notices[0].Board.Top[0].Time, "the board's time");
        Expect.Equal("ABC", rig.Client.Notices[1].Rooms.Listed[0].Code, "the listed room");
        Expect.Equal("01-02", BitConverter.ToString(rig.Client.Custom), "the custom view");
    }

    public static void HangsUpOnWhatItCannotRead()
    {
        foreach (string json in new[] { "", "{", "{'state':{'host':'x'}}", "{'custom':'*'}", "{'a':'\\", "{'a':" + new string('[', 100000) })
        {
            Rig rig = Rig.Seated();
            rig.Hear(json);
            Expect.That(rig.Client.Status == Status.Reconnecting && rig.Client.Loss.Contains("cannot be read"), "a hang-up at " + json);
        }
    }

    public static void NamesTheGamesMistakes()
    {
        Expect.Throws<ArgumentException>(() => new Client(" ", "ann"), "no URL");
        Expect.Throws<ArgumentException>(() => new Client("example.com", "ann"), "ws://");
        Expect.Throws<ArgumentException>(() => new Rig(player: new string('x', 5000)), "limit is 4096");
        Expect.Throws<ArgumentException>(() => Rig.Seated().Client.Say(new string('x', 5000)), "limit is 4096");
        Car car = Rig.Racing(1, 1).Client.OwnCar;
        var pose = new CarPose { Rotation = new Quat(0, 0, 0, 1) };
        Expect.Throws<ArgumentException>(() => car.Report(new CarPose()), "rotation");
        Expect.Throws<ArgumentException>(() => car.Report(pose, new byte[33]), "limit is 32");
        pose.Position.Y = double.NaN;
        Expect.Throws<ArgumentException>(() => car.Report(pose), "position");
    }
}
