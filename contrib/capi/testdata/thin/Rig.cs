using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Racekit.Thin;

/// <summary>A socket that a script plays the other end of.</summary>
sealed class FakeSocket : ISocket
{
    public readonly Queue<byte[]> Unread = new Queue<byte[]>();
    public readonly List<string> Texts = new List<string>();
    public readonly List<byte[]> Reports = new List<byte[]>();
    public string Url;
    public bool Disposed, Forgetful;
    public int Sent;

    public bool Opened { get; set; }
    public string Loss { get; set; }

    public void Send(ArraySegment<byte> message, bool text)
    {
        Sent++;
        if (Forgetful) return;
        if (text) Texts.Add(Encoding.UTF8.GetString(message.ToArray()));
        else Reports.Add(message.ToArray());
    }

    public bool TryReceive(out ArraySegment<byte> message)
    {
        bool any = Unread.Count > 0;
        message = any ? new ArraySegment<byte>(Unread.Dequeue()) : default(ArraySegment<byte>);
        return any;
    }

    public void Dispose()
    {
        if (Disposed) throw new InvalidOperationException("disposed of twice");
        Disposed = true;
    }
}

/// <summary>A client on fake sockets and a clock that the script moves. Its JSON has ' for ".</summary>
sealed class Rig
{
    public readonly List<FakeSocket> Sockets = new List<FakeSocket>();
    public readonly Client Client;
    public double Now;

    public Rig(string urls = "ws://a", string player = "ann")
    {
        Client = new Client(urls, player, Dial, () => Now);
    }

    public FakeSocket Socket => Sockets[Sockets.Count - 1];
    public string LastJoin => Socket.Texts.Last(text => text.StartsWith("{\"join", StringComparison.Ordinal)).Replace('"', '\'');

    ISocket Dial(string url)
    {
        Sockets.Add(new FakeSocket { Url = url });
        return Socket;
    }

    public static byte[] Json(string json) => Encoding.UTF8.GetBytes(json.Replace('\'', '"'));

    /// <summary>Updates once, after some time.</summary>
    public void After(double seconds)
    {
        Now += seconds;
        Client.Update();
    }

    public void Hear(params string[] messages)
    {
        foreach (string json in messages) Socket.Unread.Enqueue(Json(json));
        Client.Update();
    }

    public void Hear(byte[] message)
    {
        Socket.Unread.Enqueue(message);
        Client.Update();
    }

    /// <summary>Returns how long the client took to dial.</summary>
    public double AwaitDial()
    {
        double start = Now;
        while (Sockets.Count == 0 || Socket.Disposed)
        {
            Expect.That(Now < start + 5, "the client to dial");
            After(0.01);
        }
        return Now - start;
    }

    public void Open()
    {
        AwaitDial();
        Socket.Opened = true;
        Hear("{'welcome':{'version':2,'modes':['race']}}");
    }

    public void Drop()
    {
        Socket.Loss = "cut";
        Client.Update();
    }

    public static Rig Seated()
    {
        var rig = new Rig();
        rig.Client.Join(Join.Quick("race"));
        rig.Open();
        rig.Hear("{'seated':{'seat':0,'token':'secret'}}", "{'state':{'phase':'playing'}}");
        return rig;
    }

    /// <summary>In course 1, which is in metres and has its green at tick 60. The first few cars are the client's.</summary>
    public static Rig Racing(int cars, int yours)
    {
        Rig rig = Seated();
        string entrants = string.Join(",", Enumerable.Range(0, cars).Select(seat => "{'seat':" + seat + "}"));
        rig.Hear(
            "{'course':{'id':1,'engine':true,'green':60,'cars':[" + entrants + "],'space':{'unit':1000000}}}",
            "{'yours':{'course':1,'cars':[" + string.Join(",", Enumerable.Range(0, yours)) + "]}}");
        return rig;
    }

    /// <summary>The server's poses of cars that have all gone at 10 m/s along X since tick 0.</summary>
    public static byte[] Poses(int tick, int cars, int handover = 1, int flags = 0)
    {
        var bytes = new List<byte>();
        Action<long, int> put = (value, size) => bytes.AddRange(BitConverter.GetBytes(value).Take(size));
        put(0x00011bc1, 4);
        put(tick, 6);
        for (int car = 0; car < cars; car++)
        {
            put(car, 2);
            put(handover, 1);
            put(flags, 5);
            put((long)Math.Round(tick * 1000.0 / 60), 6);
            put(0, 3);
            put(1000, 6);
            put(0x7fdff7ff, 4);
        }
        return bytes.ToArray();
    }
}
