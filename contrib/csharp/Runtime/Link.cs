using System;
using System.Collections.Generic;
using System.Text;

namespace Racekit.Thin
{
    /// <summary>Keeps a connection to a server: it dials, pings, notices silence and dials again. Times are in seconds.</summary>
    sealed class Link
    {
        public const int MaxRequestBytes = 4096;

        const double FirstRetry = 0.1, LastRetry = 1;
        // During play a ping goes when nothing else has for KeepAlive, and at any time every PingInterval.
        const double KeepAlive = 0.1, PingInterval = 0.5;
        // How long a server may be silent. Over a join it has longer, as it may have to ask its cluster.
        const double SilenceTime = 2, JoinTime = 6;
        // How long a join may be on its way.
        const double LateJoinTime = 30;

        readonly string[] urls;
        readonly Func<string, ISocket> dial;
        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        readonly Queue<double> unansweredJoins = new Queue<double>(); // when it gave up a connection that had one on its way
        readonly Pings pings = new Pings();

        ISocket socket;
        double heardAt, sentAt, pingedAt;
        double dialAt = double.NegativeInfinity, retry = FirstRetry;
        int nextUrl;
        string redirect, lastLoss;
        bool redirected; // to this connection

        public Link(string[] urls, Func<string, ISocket> dial)
        {
            this.urls = urls;
            this.dial = dial;
        }

        /// <summary>The time of the latest update.</summary>
        public double Now;
        /// <summary>On this connection: the server has said welcome, a request for a seat is unanswered, and all that was asked has been given.</summary>
        public bool Welcomed, AskingForSeat, Worked;

        public bool IsOpen { get; private set; }
        /// <summary>Why the latest connection failed or ended, until another has worked.</summary>
        public string Loss => Worked ? null : lastLoss;
        public double LeastTrip => pings.LeastTrip;

        /// <summary>Is true once for each connection, when it has opened.</summary>
        public bool TakeOpening()
        {
            if (IsOpen || socket == null || !socket.Opened) return false;
            IsOpen = true;
            heardAt = Now;
            pingedAt = double.NegativeInfinity;
            return true;
        }

        /// <summary>Takes the next message. With none left, it hangs up on a connection that is lost or silent.</summary>
        public bool TryReceive(out ArraySegment<byte> message)
        {
            message = default(ArraySegment<byte>);
            if (socket == null) return false;
            string loss = socket.Loss; // read first, so that no last words are missed
            if (IsOpen && socket.TryReceive(out message))
            {
                heardAt = Now;
                return true;
            }
            if (loss != null) HangUp(loss);
            else if (Now - heardAt > (Welcomed && AskingForSeat ? JoinTime : SilenceTime)) HangUp("the server did not answer in time");
            return false;
        }

        /// <summary>Follows any redirect, and otherwise tries the next of the URLs.</summary>
        public void DialIfDue()
        {
            if (socket != null || Now < dialAt) return;
            string url = redirect ?? urls[nextUrl];
            redirected = redirect != null;
            if (!redirected) nextUrl = (nextUrl + 1) % urls.Length;
            redirect = null;
            heardAt = Now;
            socket = dial(url);
        }

        public void HangUp(string reason)
        {
            if (socket == null) return;
            ForgetOldJoins();
            if (AskingForSeat) unansweredJoins.Enqueue(Now);
            if (Worked) retry = FirstRetry;
            dialAt = Now + retry * (1 + random.NextDouble()) / 2; // so that a restarted host is not met by everyone at once
            retry = Math.Min(2 * retry, LastRetry);
            socket.Dispose();
            socket = null;
            lastLoss = reason;
            IsOpen = false;
            Welcomed = false;
            AskingForSeat = false;
            Worked = false;
        }

        public void Redirect(string url)
        {
            redirect = url;
            HangUp("another server has the room");
            if (!redirected) dialAt = Now; // but no server can keep it dialling without a pause
        }

        /// <summary>Whether a join of its own could just have reached the server and taken the seat. Each join is blamed once.</summary>
        public bool BlameLateJoin()
        {
            ForgetOldJoins();
            if (unansweredJoins.Count == 0) return false;
            unansweredJoins.Dequeue();
            return true;
        }

        void ForgetOldJoins()
        {
            while (unansweredJoins.Count > 0 && Now - unansweredJoins.Peek() > LateJoinTime) unansweredJoins.Dequeue();
        }

        public void PingIfDue(bool playing)
        {
            bool due = Now - pingedAt >= PingInterval || playing && Now - sentAt >= KeepAlive;
            if (due && Send(pings.Write(Now), true)) pingedAt = Now;
        }

        public void TakePong(double sent) => pings.AddTrip(Now - sent);

        public static ArraySegment<byte> Encode(JsonObject request)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(request.ToString());
            if (bytes.Length > MaxRequestBytes) throw new ArgumentException($"the request has {bytes.Length} bytes, and the limit is {MaxRequestBytes}");
            return new ArraySegment<byte>(bytes);
        }

        public bool Send(JsonObject request) => Send(Encode(request), true);

        public bool Send(ArraySegment<byte> message, bool text)
        {
            if (!IsOpen) return false;
            socket.Send(message, text);
            sentAt = Now;
            return true;
        }
    }
}
