using System;

namespace Racekit.Thin
{
    /// <summary>
    /// One connection, from when it starts to dial. The client polls it, only on your thread, and disposes
    /// of it once. No member may wait for the network or throw: a failure is a <see cref="Loss"/>.
    /// </summary>
    public interface ISocket : IDisposable
    {
        /// <summary>Whether dialling has succeeded.</summary>
        bool Opened { get; }

        /// <summary>Why dialling failed or the connection ended, or else null. What came before can still be received.</summary>
        string Loss { get; }

        /// <summary>Sends a text or a binary message. The bytes are valid only during the call.</summary>
        void Send(ArraySegment<byte> message, bool text);

        /// <summary>Takes the oldest whole message, with text as UTF-8. The bytes must stay valid until the next call of this.</summary>
        bool TryReceive(out ArraySegment<byte> message);
    }
}
