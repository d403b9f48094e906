using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Racekit.Thin
{
    /// <summary>How a client stands with the server.</summary>
    public enum Status
    {
        /// <summary>It has no seat, and is trying to reach a server.</summary>
        Connecting,
        /// <summary>It is connected, and has not asked for a seat, or has lost or left it.</summary>
        Unseated,
        /// <summary>A join is still to be answered.</summary>
        Joining,
        Seated,
        /// <summary>It is getting its seat back. The room stays as it was last seen.</summary>
        Reconnecting,
        /// <summary>It has been disposed of, or turned away for good.</summary>
        Closed,
    }

    /// <summary>
    /// One player's side of a game whose cars your engine simulates. For each frame, report your cars, call <see cref="Update"/>,
    /// and read the picture. Use it from one thread. No call waits for the network, and nothing that a server sends makes one throw.
    /// Times are in seconds, and lengths in the track's own units.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        const int ProtocolVersion = 2;
        // After a longer gap between updates, in seconds, what has arrived meanwhile says nothing of the network.
        const double StallTime = 0.25;
        static readonly Car[] NoCars = { };

        readonly Func<double> clock;
        readonly Link link;
        string player;
        Join join; // how to get the seat, or to get it back
        bool joining; // for the first time
        bool seated; // on the latest connection
        bool closed, stalled;
        Race race;

        /// <param name="urls">Such as wss://example.com/play. Put spaces between several, to try them in turn.</param>
        /// <param name="player">See <see cref="Player"/>.</param>
        /// <param name="dial">Starts to connect to a URL. By default it uses ClientWebSocket.</param>
        /// <param name="clock">Reads real time at the moment of its call, in seconds from zero or more. By default it is a Stopwatch.</param>
        public Client(string urls, string player, Func<string, ISocket> dial = null, Func<double> clock = null)
        {
#if UNITY_WEBGL && !UNITY_EDITOR
            if (dial == null) throw new ArgumentException("a web export has no ClientWebSocket: dial an ISocket over the browser's WebSocket", nameof(dial));
#endif
            string[] each = (urls ?? "").Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
            if (each.Length == 0) throw new ArgumentException("there is no URL", nameof(urls));
            foreach (string url in each)
            {
                bool isWebSocket = url.StartsWith("ws://", StringComparison.OrdinalIgnoreCase) || url.StartsWith("wss://", StringComparison.OrdinalIgnoreCase);
                if (dial == null && !isWebSocket) throw new ArgumentException($"the URL {url} does not begin with ws:// or wss://", nameof(urls));
            }
            Player = player;
            link = new Link(each, dial ?? (url => new DefaultSocket(url)));
            var stopwatch = Stopwatch.StartNew();
            this.clock = clock ?? (() => stopwatch.Elapsed.TotalSeconds);
        }

        /// <summary>What the server's authentication asks for: by default, a lasting and secret id. Each new connection sends it.</summary>
        public string Player
        {
            get { return player; }
            set
            {
                Link.Encode(Hello(value)); // which checks its size
                player = value;
            }
        }

        public Status Status
        {
            get
            {
                if (closed) return Status.Closed;
                if (joining) return Status.Joining;
                if (join != null) return seated && link.IsOpen ? Status.Seated : Status.Reconnecting;
                return link.Welcomed ? Status.Unseated : Status.Connecting;
            }
        }

        /// <summary>In English, why the latest connection failed or ended. It is null once another works.</summary>
        public string Loss => link.Loss;
        /// <summary>The least of the latest few, or 0 before the first.</summary>
        public double RoundTrip => link.LeastTrip;
        /// <summary>Those that the server offers.</summary>
        public string[] Modes { get; private set; } = { };

        /// <summary>The player's, or -1 for a spectator or with none.</summary>
        public int Seat { get; private set; } = -1;
        /// <summary>The secret that gets the seat back, or null. Save it to return after the game itself has been restarted.</summary>
        public string Token { get; private set; }
        /// <summary>The room, or null. Each that comes is a new object.</summary>
        public State State { get; private set; }
        /// <summary>The latest view of a weekend or of your own game, or null.</summary>
        public byte[] Custom { get; private set; }

        /// <summary>The race's track, or null. It is a new object, with new cars, for each race and after each reconnection.</summary>
        public Course Course => race?.Course;
        public Car[] Cars => race?.Cars ?? NoCars;
        /// <summary>The player's car, or null.</summary>
        public Car OwnCar => race?.CarOf(Seat);
        /// <summary>The race's clock: the time since the green, which is negative in the countdown. Simulate no more time than passes on it.</summary>
        public double Time => race?.Time ?? 0;
        /// <summary>For unfinished cars to finish in, or 0.</summary>
        public double TimeLeft => race?.TimeLeft ?? 0;

        /// <summary>The events, errors, boards and directories that the latest Update took in. The next one clears the list.</summary>
        public List<Notice> Notices { get; } = new List<Notice>();

        /// <summary>Looks after the connection, takes in what has arrived, takes a picture, and sends the reports that are due.</summary>
        public void Update()
        {
            Notices.Clear();
            if (closed) return;
            stalled = false;
            ReadClock();
            link.DialIfDue();
            if (link.TakeOpening()) Greet();
            ArraySegment<byte> message;
            while (link.TryReceive(out message))
            {
                ReadClock(); // or one that has come during a slow update would put the race's clock ahead
                Receive(message);
            }
            race?.Advance(State != null && State.Held, Status == Status.Seated);
            link.PingIfDue(State != null && State.Phase == "playing");
        }

        /// <summary>
        /// Asks for a seat, now or once there is a connection. A refusal comes as a notice. From then on, the client
        /// gets the seat back after any drop. It throws an InvalidOperationException if it has a seat or is asking for one.
        /// </summary>
        public void Join(Join request)
        {
            if (closed) throw new InvalidOperationException("the client is closed");
            if (join != null) throw new InvalidOperationException("the client has a seat, or is asking for one: leave first");
            Link.Encode(request.ToRequest()); // which checks its size
            join = request.Copy();
            joining = true;
            AskForSeat();
        }

        /// <summary>Gives up the seat, or a join that is still to be answered. The client can then join again.</summary>
        public void Leave()
        {
            if (Status == Status.Seated) link.Send(new Command("leave").ToRequest());
            else if (join != null) link.HangUp("the join was given up"); // so that no late answer seats it
            Unseat();
        }

        /// <summary>Returns false, as Say, SendRule and SendCustom do, if the connection is down. Any refusal comes as a notice.</summary>
        public bool Send(Command command)
        {
            if (string.IsNullOrEmpty(command.Kind)) throw new ArgumentException("the command has no kind", nameof(command));
            if (command.Kind == "leave")
            {
                Leave();
                return true;
            }
            bool sent = link.Send(command.ToRequest());
            if (sent && command.Kind == "again") link.AskingForSeat = true;
            return sent;
        }

        /// <summary>Sends text for the game, such as chat.</summary>
        public bool Say(string text) => link.Send(new JsonObject().Add("say", text));

        /// <summary>Sends a command to one of the race's rules.</summary>
        public bool SendRule(string kind, string data) => link.Send(new JsonObject().Add("rule", new JsonObject().Add("kind", kind).Add("data", data)));

        /// <summary>Sends a request to a weekend, or to your own game.</summary>
        public bool SendCustom(byte[] request) => link.Send(new JsonObject().Add("custom", Convert.ToBase64String(request)));

        /// <summary>Hangs up for good. The server keeps the seat as for any drop: to give it up, leave first.</summary>
        public void Dispose() => Close("the client is closed");

        void ReadClock()
        {
            double now = Math.Max(clock(), link.Now);
            if (now - link.Now > StallTime) stalled = true;
            link.Now = now;
        }

        void Close(string reason)
        {
            closed = true;
            link.HangUp(reason);
            race?.Advance(false, false); // which holds the cars
        }

        static JsonObject Hello(string player) =>
            new JsonObject().Add("hello", new JsonObject().Add("version", ProtocolVersion).Add("player", player).Add("poses", true));

        void Greet()
        {
            seated = false;
            link.Send(Hello(player));
            AskForSeat();
        }

        void AskForSeat()
        {
            if (join != null && link.Send(join.ToRequest())) link.AskingForSeat = true;
        }

        void Unseat()
        {
            join = null;
            joining = false;
            seated = false;
            Seat = -1;
            Token = null;
            State = null;
            Custom = null;
            race = null;
        }
    }
}
