using System;
using System.Collections.Generic;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Racekit.Thin
{
    /// <summary>A ClientWebSocket, run on the thread pool. Nothing else in the client uses a thread.</summary>
    sealed class DefaultSocket : ISocket
    {
        const int MaxMessageBytes = 16 << 20;
        // The server stops sending within 10 s of the last Update, long before these are reached.
        const int MaxUnreadBytes = 2 * MaxMessageBytes, MaxUnreadMessages = 1 << 14, MaxUnsentMessages = 256;
        // How long a last command, such as leaving, has to go.
        static readonly TimeSpan FarewellTime = TimeSpan.FromSeconds(1);

        readonly Mailbox unread = new Mailbox(), unsent = new Mailbox();
        readonly SemaphoreSlim writable = new SemaphoreSlim(0); // released for each unsent message, and once more to close
        readonly CancellationTokenSource stop = new CancellationTokenSource();
        volatile bool opened;
        volatile string loss;

        public DefaultSocket(string url)
        {
            Task.Run(() => Run(url)); // away from the engine's synchronisation context
        }

        public bool Opened => opened;
        public string Loss => loss;

        public void Send(ArraySegment<byte> message, bool text)
        {
            if (unsent.Count >= MaxUnsentMessages)
            {
                loss = "the connection takes no more messages";
                return;
            }
            unsent.Put(message, text);
            writable.Release();
        }

        public bool TryReceive(out ArraySegment<byte> message)
        {
            Letter letter = unread.Take();
            message = letter == null ? default(ArraySegment<byte>) : letter.Bytes;
            return letter != null;
        }

        public void Dispose()
        {
            writable.Release();
            stop.CancelAfter(opened ? FarewellTime : TimeSpan.Zero);
        }

        async Task Run(string url)
        {
            try
            {
                using (var socket = new ClientWebSocket())
                {
                    await socket.ConnectAsync(new Uri(url), stop.Token);
                    opened = true;
                    await Task.WhenAll(ReadAll(socket), WriteAll(socket));
                }
                loss = "the server closed the connection";
            }
            catch (Exception e) // whatever the cause, the client dials again
            {
                loss = e.GetBaseException().Message;
            }
        }

        async Task ReadAll(WebSocket socket)
        {
            var chunk = new ArraySegment<byte>(new byte[16 << 10]);
            var message = new MemoryStream();
            try
            {
                while (true)
                {
                    WebSocketReceiveResult part = await socket.ReceiveAsync(chunk, stop.Token);
                    if (part.MessageType == WebSocketMessageType.Close) return;
                    message.Write(chunk.Array, 0, part.Count);
                    if (message.Length > MaxMessageBytes) throw new IOException("a message is over 16 MiB");
                    if (!part.EndOfMessage) continue;
                    if (unread.Size > MaxUnreadBytes || unread.Count > MaxUnreadMessages) throw new IOException("Update is not being called");
                    unread.Put(new ArraySegment<byte>(message.GetBuffer(), 0, (int)message.Length), part.MessageType == WebSocketMessageType.Text);
                    message.SetLength(0);
                }
            }
            finally { stop.Cancel(); }
        }

        // After a close or a failure to write, ReadAll still takes the server's last words, which may say why.
        async Task WriteAll(WebSocket socket)
        {
            try
            {
                while (true)
                {
                    await writable.WaitAsync(stop.Token);
                    Letter letter = unsent.Take();
                    if (letter == null) break;
                    await socket.SendAsync(letter.Bytes, letter.Text ? WebSocketMessageType.Text : WebSocketMessageType.Binary, true, stop.Token);
                }
                await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", stop.Token);
            }
            catch (OperationCanceledException) { } // it has been stopped
            finally { stop.CancelAfter(FarewellTime); }
        }

        sealed class Letter
        {
            public ArraySegment<byte> Bytes;
            public bool Text;
        }

        /// <summary>Passes copies of messages from one thread to another, and uses their memory again.</summary>
        sealed class Mailbox
        {
            const int LeastRoom = 512, MaxSpares = 16;

            readonly Queue<Letter> letters = new Queue<Letter>();
            readonly Stack<Letter> spares = new Stack<Letter>();
            Letter taken;
            volatile int count, size;

            public int Count => count;
            public int Size => size;

            public void Put(ArraySegment<byte> message, bool text)
            {
                lock (letters)
                {
                    Letter letter = spares.Count > 0 ? spares.Pop() : new Letter();
                    byte[] room = letter.Bytes.Array;
                    if (room == null || room.Length < message.Count) room = new byte[Math.Max(message.Count, LeastRoom)];
                    Array.Copy(message.Array, message.Offset, room, 0, message.Count);
                    letter.Bytes = new ArraySegment<byte>(room, 0, message.Count);
                    letter.Text = text;
                    letters.Enqueue(letter);
                    count = letters.Count;
                    size += message.Count;
                }
            }

            /// <summary>Returns the oldest letter, which is valid until the next call, or null.</summary>
            public Letter Take()
            {
                lock (letters)
                {
                    if (taken != null && spares.Count < MaxSpares) spares.Push(taken);
                    taken = letters.Count > 0 ? letters.Dequeue() : null;
                    count = letters.Count;
                    if (taken != null) size -= taken.Bytes.Count;
                    return taken;
                }
            }
        }
    }
}
