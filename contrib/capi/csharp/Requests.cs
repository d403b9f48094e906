using System.Globalization;
using System.Text;

namespace Racekit
{
    /// <summary>Asks for a seat. docs/protocol.md says which fields each way uses.</summary>
    public sealed class Join
    {
        /// <summary>quick, host, code, token or watch.</summary>
        public string Way = "quick";
        public string Mode, Code, Token, Room, Name;
        public bool Rookie;
        public Loadout Loadout;

        internal JsonFields ToJson() => new JsonFields()
            .Add("way", Way).Add("mode", Mode).Add("code", Code).Add("token", Token).Add("room", Room)
            .Add("name", Name).Add("rookie", Rookie).Add("loadout", Loadout.ToJson());
    }

    /// <summary>Something that a player does now and then. docs/protocol.md says which fields each kind uses.</summary>
    public sealed class Command
    {
        public string Kind, Name, Mode, Day, Track;
        public int Slot, Laps, Pace;
        public bool On;
        public Loadout Loadout;

        /// <param name="kind">Such as start, respawn, ready or leave.</param>
        public Command(string kind) { Kind = kind; }

        internal JsonFields ToJson() => new JsonFields()
            .Add("kind", Kind).Add("name", Name).Add("mode", Mode).Add("day", Day).Add("track", Track)
            .Add("slot", Slot).Add("laps", Laps).Add("pace", Pace).Add("on", On).Add("loadout", Loadout.ToJson());
    }

    /// <summary>What a player asks to race with.</summary>
    public struct Loadout
    {
        public string Vehicle, Class, Livery, Extra;

        internal JsonFields ToJson() => new JsonFields().Add("vehicle", Vehicle).Add("class", Class).Add("livery", Livery).Add("extra", Extra);
    }

    /// <summary>Writes a JSON object, since Unity and Godot have no writer in common.</summary>
    sealed class JsonFields
    {
        readonly StringBuilder fields = new StringBuilder();

        public JsonFields Add(string name, int value) => AddRaw(name, value.ToString(CultureInfo.InvariantCulture));
        public JsonFields Add(string name, bool value) => AddRaw(name, value ? "true" : "false");
        public JsonFields Add(string name, JsonFields value) => AddRaw(name, value.ToString());
        public JsonFields Add(string name, string value) => value == null ? this : AddRaw(name, Quote(value));
        public override string ToString() => "{" + fields + "}";

        JsonFields AddRaw(string name, string value)
        {
            if (fields.Length > 0) fields.Append(',');
            fields.Append(Quote(name)).Append(':').Append(value);
            return this;
        }

        static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c < ' ' || c == '"' || c == '\\') quoted.Append("\\u").Append(((int)c).ToString("x4"));
                else quoted.Append(c);
            }
            return quoted.Append('"').ToString();
        }
    }
}
