using System.Globalization;
using System.Text;

namespace Racekit.Thin
{
    /// <summary>Asks for a seat, in one of five ways.</summary>
    public sealed class Join
    {
        internal string Way, Mode, Code, Token, Room;
        internal bool Redirected;

        /// <summary>Only a request, as is the loadout: the server decides.</summary>
        public string Name;
        public Loadout Loadout;
        /// <summary>The player has neither finished a set nor saved a name.</summary>
        public bool Rookie;

        Join() { }

        /// <summary>A seat in any open room of a mode.</summary>
        public static Join Quick(string mode, string name = null) => new Join { Way = "quick", Mode = mode, Name = name };

        /// <summary>The first seat of a new private room, whose state has the code to invite with.</summary>
        public static Join Private(string mode, string name = null) => new Join { Way = "host", Mode = mode, Name = name };

        /// <summary>A seat in a private room.</summary>
        public static Join ByCode(string code, string name = null) => new Join { Way = "code", Code = code, Name = name };

        /// <summary>A seat that your backend has booked, or that the player had before the game was restarted.</summary>
        public static Join ByToken(string token) => new Join { Way = "token", Token = token };

        /// <summary>A place among the spectators of a private room, by its code, or of any other, by its id.</summary>
        public static Join Watch(string code = null, string room = null) => new Join { Way = "watch", Code = code, Room = room };

        internal Join Copy() => (Join)MemberwiseClone();

        internal JsonObject ToRequest() => new JsonObject().Add("join", new JsonObject()
            .Add("way", Way).Add("mode", Mode).Add("code", Code).Add("token", Token).Add("name", Name)
            .Add("rookie", Rookie).Add("redirected", Redirected).Add("room", Room).Add("loadout", Loadout.ToJson()));
    }

    /// <summary>Something that a player does now and then. docs/protocol.md says which fields each kind uses.</summary>
    public sealed class Command
    {
        public string Kind, Name, Mode, Day, Track;
        public int Slot, Laps, Pace;
        public bool On;
        public Loadout Loadout;

        /// <param name="kind">Such as start, ready, again or leave.</param>
        public Command(string kind) { Kind = kind; }

        internal JsonObject ToRequest() => new JsonObject().Add("command", new JsonObject()
            .Add("kind", Kind).Add("slot", Slot).Add("on", On).Add("laps", Laps).Add("pace", Pace)
            .Add("name", Name).Add("mode", Mode).Add("day", Day).Add("track", Track).Add("loadout", Loadout.ToJson()));
    }

    /// <summary>What a player races with. A part that is not set is null.</summary>
    public struct Loadout
    {
        public string Vehicle, Class, Livery, Extra;

        internal JsonObject ToJson() => new JsonObject().Add("vehicle", Vehicle).Add("class", Class).Add("livery", Livery).Add("extra", Extra);

        internal static Loadout Read(JsonReader json)
        {
            var read = new Loadout();
            for (bool begun = false; json.NextField(ref begun);)
            {
                switch (json.Key)
                {
                    case "vehicle": read.Vehicle = TextOrNull(json); break;
                    case "class": read.Class = TextOrNull(json); break;
                    case "livery": read.Livery = TextOrNull(json); break;
                    case "extra": read.Extra = TextOrNull(json); break;
                    default: json.Skip(); break;
                }
            }
            return read;
        }

        static string TextOrNull(JsonReader json)
        {
            string text = json.Text();
            return text == "" ? null : text;
        }
    }

    /// <summary>Writes a JSON object, and leaves out the fields that are zero or empty.</summary>
    sealed class JsonObject
    {
        readonly StringBuilder fields = new StringBuilder();

        public JsonObject Add(string key, int value) => value == 0 ? this : AddRaw(key, value.ToString(CultureInfo.InvariantCulture));
        public JsonObject Add(string key, bool value) => value ? AddRaw(key, "true") : this;
        public JsonObject Add(string key, string value) => string.IsNullOrEmpty(value) ? this : AddRaw(key, Quote(value));
        public JsonObject Add(string key, JsonObject value) => value.fields.Length == 0 ? this : AddRaw(key, value.ToString());
        public override string ToString() => "{" + fields + "}";

        JsonObject AddRaw(string key, string value)
        {
            if (fields.Length > 0) fields.Append(',');
            fields.Append(Quote(key)).Append(':').Append(value);
            return this;
        }

        static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c < ' ') quoted.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else if (c == '"' || c == '\\') quoted.Append('\\').Append(c);
                else quoted.Append(c);
            }
            return quoted.Append('"').ToString();
        }
    }
}
