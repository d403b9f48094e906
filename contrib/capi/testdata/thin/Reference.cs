using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Racekit.Thin;

/// <summary>Holds the tables of the reference page to the client's public names, both ways.</summary>
static class Reference
{
    public static void Check(string page)
    {
        HashSet<string> written = Written(File.ReadAllLines(page));
        var real = new HashSet<string>(typeof(Client).Assembly.GetExportedTypes().SelectMany(Members));
        Expect.Equal("", string.Join(" ", real.Except(written)), "the names that the page lacks");
        Expect.Equal("", string.Join(" ", written.Except(real)), "the page's names that the source lacks");
    }

    static IEnumerable<string> Members(Type type) =>
        from member in type.GetMembers(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly)
        where !(member as MethodBase)?.IsSpecialName ?? member.Name != "value__"
        select type.Name + "." + member.Name;

    /// <summary>
    /// Under a heading that is a type's name, a row's first cell has members of that type.
    /// Under any other heading of the reference, it has a type, and the second cell has the members.
    /// </summary>
    static HashSet<string> Written(string[] lines)
    {
        var names = new HashSet<string>();
        string heading = null;
        foreach (string line in lines.SkipWhile(line => line != "## Reference").Skip(1).TakeWhile(line => !Regex.IsMatch(line, "^## ")))
        {
            if (Regex.IsMatch(line, "^### ")) heading = Names(line).FirstOrDefault();
            if (!Regex.IsMatch(line, @"^\| `")) continue;
            string[] cells = line.Split('|');
            string type = heading ?? Names(cells[1]).First();
            foreach (string member in Names(cells[heading == null ? 2 : 1])) names.Add(type + "." + member);
        }
        return names;
    }

    static IEnumerable<string> Names(string text) => Regex.Matches(text, @"`([A-Z]\w*)[^`]*`").Cast<Match>().Select(match => match.Groups[1].Value);
}
