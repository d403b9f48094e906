using System;
using System.Globalization;
using System.Reflection;

/// <summary>Runs the checks that its arguments name, and says "passed" or what failed.</summary>
static class Program
{
    static int Main(string[] args)
    {
        // A player's machine may write numbers in any way.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.CurrentCulture = culture;

        switch (args[0])
        {
            case "scripts":
                RunAll(typeof(LinkScripts));
                RunAll(typeof(RaceScripts));
                break;
            case "reference": Reference.Check(args[1]); break;
            case "recorded": Recorded.Check(args[1]); break;
            case "live": Live.Check(args[1], args[2]); break;
            default: throw new ArgumentException("there is no check " + args[0]);
        }
        Console.WriteLine("passed");
        return 0;
    }

    static void RunAll(Type scripts)
    {
        foreach (MethodInfo script in scripts.GetMethods(BindingFlags.Public | BindingFlags.Static)) script.Invoke(null, null);
    }
}

static class Expect
{
    public static void That(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

    public static void Equal<T>(T wanted, T got, string what) => That(Equals(wanted, got), $"{what} to be {wanted}, and it is {got}");

    public static void Near(double wanted, double got, double within, string what)
    {
        if (!(Math.Abs(wanted - got) <= within)) throw new Exception($"expected {what} to be within {within} of {wanted}, and it is {got}");
    }

    public static void Throws<T>(Action action, string cause) where T : Exception
    {
        try { action(); }
        catch (T e)
        {
            That(e.Message.Contains(cause), $"\"{e.Message}\" to say \"{cause}\"");
            return;
        }
        throw new Exception("expected an exception that says " + cause);
    }
}
