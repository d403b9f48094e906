using System;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Text;
using System.Threading.Tasks;

namespace Racekit
{
    /// <summary>
    /// A replica with a WebSocket and a clock. Call <see cref="Update"/> once a frame, and then read the picture.
    /// No call waits for the network, and the library is only ever called on your thread.
    /// </summary>
    public sealed class Client : Replica
    {
        readonly Stopwatch clock = Stopwatch.StartNew();
        Connection connection;
        Task<byte[]> fetching;

        /// <summary>What the server's authentication asks for: by default, a lasting and secret id. Each new connection sends it.</summary>
        public string Player { get; set; }

        /// <summary>Gets the file of a track's mesh, given its URL and its hash. It is called on the thread pool.</summary>
        public Func<string, string, byte[]> Fetch { get; set; } = Download;

        /// <param name="urls">Such as wss://example.com/play. Put spaces between several, to try them in turn.</param>
        /// <param name="player">See <see cref="Player"/>.</param>
        /// <param name="config">A field that is left at zero has its default.</param>
        public Client(string urls, string player, Config config = default(Config)) : base(urls, config) { Player = player; }

        /// <summary>Takes in what has arrived, predicts up to the present, and takes a picture.</summary>
        public void Update()
        {
            while (connection != null && connection.Poll(out Connection.News news))
            {
                if (news.Message != null) Receive(news.Time, news.Message);
                else if (news.Loss != null) Lost(news.Time, news.Loss);
                else Opened(news.Time, Player);
            }
            if (fetching != null && fetching.IsCompleted)
            {
                var done = fetching;
                fetching = null;
                Fetched(clock.Elapsed.TotalSeconds, done.Exception == null ? done.Result : null, done.Exception?.GetBaseException().Message);
            }
            Advance(clock.Elapsed.TotalSeconds);
        }

        public override void Dispose()
        {
            HangUp();
            base.Dispose();
        }

        protected override void DoTasks()
        {
            for (var task = Next(out byte[] data); task != TaskKind.Idle; task = Next(out data))
            {
                if (task == TaskKind.Dial || task == TaskKind.HangUp) HangUp();
                if (task == TaskKind.Dial) connection = new Connection(Encoding.UTF8.GetString(data), clock);
                if (task == TaskKind.Write) connection?.Write(data);
                if (task == TaskKind.Fetch) StartFetching(Encoding.UTF8.GetString(data));
            }
        }

        void StartFetching(string url)
        {
            const int HashLength = 64;
            var fetch = Fetch ?? Download;
            fetching = Task.Run(() => fetch(url, url.Substring(url.Length - HashLength)));
        }

        /// <summary>What <see cref="Fetch"/> does by default.</summary>
        public static byte[] Download(string url, string hash)
        {
            const int MaxBytes = 256 << 20;
#if NET5_0_OR_GREATER
#pragma warning disable SYSLIB0014 // Mono has HttpClient only in another assembly
#endif
            var request = WebRequest.CreateHttp(url);
            request.Timeout = request.ReadWriteTimeout = 30000;
            using (var response = request.GetResponse())
            using (var body = response.GetResponseStream())
            {
                var file = new MemoryStream();
                var chunk = new byte[64 << 10];
                for (int count = body.Read(chunk, 0, chunk.Length); count > 0; count = body.Read(chunk, 0, chunk.Length))
                {
                    file.Write(chunk, 0, count);
                    if (file.Length > MaxBytes) throw new IOException("the mesh is over 256 MiB");
                }
                return file.ToArray();
            }
        }

        void HangUp()
        {
            connection?.Close();
            connection = null;
        }
    }
}
