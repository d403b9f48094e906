using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

/// <summary>A JSON value that is known to be well formed and to have no escapes. It owes nothing to the client's own reader.</summary>
sealed class Node
{
    static readonly Node Absent = new Node { Source = "" };

    public readonly List<Node> Items = new List<Node>();
    public readonly Dictionary<string, Node> Fields = new Dictionary<string, Node>();
    public string Source;

    public Node this[string key] => Fields.ContainsKey(key) ? Fields[key] : Absent;
    public bool Exists => this != Absent;
    public bool IsText => Source[0] == '"';
    public string Text => Source.Trim('"');
    public double Number => double.Parse(Source, CultureInfo.InvariantCulture);
    public int Int => (int)Number;

    /// <summary>The value with its fields in order of key, and with none that is zero.</summary>
    public string Canonical => Source[0] != '{' ? Source : "{" + string.Join(",",
        from field in Fields
        where !new[] { "0", "false", "\"\"", "{}" }.Contains(field.Value.Canonical)
        orderby field.Key
        select field.Key + ":" + field.Value.Canonical) + "}";

    public static Node Parse(string json)
    {
        var tokens = new Queue<Match>(Regex.Matches(json, @"""[^""]*""|[\[\]{}]|[^\s\[\]{},:]+").Cast<Match>());
        return Parse(json, tokens);
    }

    static Node Parse(string json, Queue<Match> tokens)
    {
        var node = new Node();
        Match first = tokens.Dequeue(), last = first;
        if (first.Value == "[" || first.Value == "{")
        {
            while (tokens.Peek().Value != "]" && tokens.Peek().Value != "}")
            {
                if (first.Value == "[") node.Items.Add(Parse(json, tokens));
                else node.Fields.Add(tokens.Dequeue().Value.Trim('"'), Parse(json, tokens));
            }
            last = tokens.Dequeue();
        }
        node.Source = json.Substring(first.Index, last.Index + last.Length - first.Index);
        return node;
    }
}
