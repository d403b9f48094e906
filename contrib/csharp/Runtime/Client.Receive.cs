using System;

namespace Racekit.Thin
{
    // What a client does with each of the server's messages.
    public sealed partial class Client
    {
        readonly JsonReader json = new JsonReader();
        readonly CarLists lists = new CarLists();

        /// <summary>A message that cannot be read ends the connection.</summary>
        void Receive(ArraySegment<byte> message)
        {
            try
            {
                if (message.Count > 0 && message.Array[message.Offset] == Packed.Mark)
                {
                    if (seated) race?.ReceivePoses(new PackedReader(message));
                    return;
                }
                json.Reset(message);
                for (bool begun = false; link.IsOpen && json.NextField(ref begun);)
                {
                    if (!json.Null()) ReceivePart();
                }
            }
            catch (FormatException e)
            {
                link.HangUp("a message cannot be read: " + e.Message);
            }
        }

        void ReceivePart()
        {
            switch (json.Key)
            {
                case "pong": ReceivePong(); break;
                case "welcome": ReceiveWelcome(); break;
                case "seated": ReceiveSeated(); break;
                case "error": ReceiveError(Refusal.Read(json)); break;
                case "event": ReceiveEvent(RoomEvent.Read(json)); break;
                case "board": Notices.Add(new Notice { Board = Board.Read(json) }); break;
                case "rooms": Notices.Add(new Notice { Rooms = Rooms.Read(json) }); break;
                default: ReceivePartOfRoom(); break;
            }
        }

        void ReceivePartOfRoom()
        {
            switch (seated ? json.Key : "") // or else it is from a room that the player has left
            {
                case "state": ReceiveState(State.Read(json)); break;
                case "custom": Custom = Convert.FromBase64String(json.Text()); break;
                case "course": race = new Race(Course.Read(json), link, clock); break;
                case "yours":
                    lists.Read(json);
                    race?.ReceiveYours(lists);
                    break;
                case "order":
                    lists.Read(json);
                    race?.ReceiveOrder(lists);
                    break;
                default: json.Skip(); break;
            }
        }

        void ReceivePong()
        {
            double sent = 0;
            for (bool begun = false; json.NextField(ref begun);)
            {
                if (json.Key == "sent") sent = json.Seconds();
                else json.Skip();
            }
            if (!stalled) link.TakePong(sent);
        }

        void ReceiveWelcome()
        {
            for (bool begun = false; json.NextField(ref begun);)
            {
                if (json.Key == "modes") Modes = json.List(mode => mode.Text());
                else json.Skip();
            }
            link.Welcomed = true;
            link.Worked = join == null;
        }

        void ReceiveSeated()
        {
            int seat = 0;
            string token = "";
            for (bool begun = false; json.NextField(ref begun);)
            {
                if (json.Key == "seat") seat = json.Int();
                else if (json.Key == "token") token = json.Text();
                else json.Skip();
            }
            if (join == null) return;
            Join wayBack = join.Way == "watch" ? join : Thin.Join.ByToken(token);
            wayBack.Redirected = false;
            Unseat();
            join = wayBack;
            seated = true;
            Seat = seat;
            Token = wayBack.Token;
            link.AskingForSeat = false;
            link.Worked = true;
        }

        void ReceiveState(State state)
        {
            State = state;
            if (state.Phase == "waiting") race = null;
        }

        void ReceiveEvent(RoomEvent happened)
        {
            if (happened.Kind == "reopened") link.AskingForSeat = false; // which answers a host's "again"
            race?.ReceiveEvent(happened);
            Notices.Add(new Notice { Event = happened });
        }

        void ReceiveError(Refusal error)
        {
            link.AskingForSeat = false;
            if (Retries(error)) return;
            bool endsClient = error.Code == "replaced" || error.Code == "denied" || error.Code == "version";
            bool endsRoom = error.Request == "" && (error.Code == "seat_lost" || error.Code == "internal") && !joining;
            if (endsClient) Close(error.Text);
            else if (endsRoom || error.Request == "join") Unseat();
            Notices.Add(new Notice { Error = error });
        }

        /// <summary>Hangs up, to try again, if that is the answer to an error. The game then has no need to hear of it.</summary>
        bool Retries(Refusal error)
        {
            bool ofJoin = error.Request == "join" && join != null;
            bool retries;
            switch (error.Code)
            {
                case "redirect":
                    if (!ofJoin) return false;
                    join.Redirected = true;
                    link.Redirect(error.Url);
                    return true;
                case "replaced":
                    retries = link.BlameLateJoin();
                    break;
                case "denied":
                case "version":
                    retries = false;
                    break;
                case "unavailable":
                case "internal": // a seat's room may be between hosts
                    retries = error.Fatal || ofJoin && (join.Way == "token" || !joining);
                    break;
                default:
                    retries = error.Fatal;
                    break;
            }
            if (retries) link.HangUp(error.Text);
            return retries;
        }
    }
}
