// Does one of the things for which .NET uses signals, beside the library. It needs no host.
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;
using Racekit;

static class Game
{
    static volatile bool over;
    static volatile object kept;
    static volatile string nothing = null;
    static volatile int zero = 0;

    static void Main(string[] args)
    {
        switch (args[0])
        {
            case "collections": Collections(); break;
            case "exceptions": Exceptions(); break;
            case "children": Children(); break;
            case "resolvers": Resolvers(); break;
            default: throw new ArgumentException(args[0]);
        }
        Console.WriteLine("passed");
    }

    // The collector stops threads with a signal, from before the library loads.
    static void Collections()
    {
        Thread allocator = Repeat(() => kept = new byte[1000]);
        Thread collector = Repeat(() => { GC.Collect(0); Thread.Sleep(1); });
        while (GC.CollectionCount(0) < 300) Frames();
        over = true;
        allocator.Join();
        collector.Join();
    }

    // Each exception begins as a signal, whose handler never returns.
    static void Exceptions()
    {
        for (int round = 0; round < 20; round++)
        {
            Frames();
            Throws<DivideByZeroException>(() => round / zero);
            Throws<NullReferenceException>(() => nothing.Length);
        }
    }

    // The first child makes .NET install a handler for SIGCHLD, after the library has loaded.
    static void Children()
    {
        Frames();
        Thread player = Repeat(Frames);
        for (int child = 0; child < 30; child++)
        {
            using (var process = Process.Start("true")) process.WaitForExit();
        }
        over = true;
        player.Join();
    }

    // An assembly can have one resolver of this kind, and the binding leaves it to the game.
    static void Resolvers()
    {
        Frames();
        NativeLibrary.SetDllImportResolver(typeof(Game).Assembly, (name, assembly, path) => IntPtr.Zero);
        Frames();
    }

    static void Frames()
    {
        using (var replica = new Replica("ws://127.0.0.1/play"))
        {
            for (int frame = 0; frame < 200; frame++) replica.Advance(frame / 60.0);
        }
    }

    static Thread Repeat(Action action)
    {
        var thread = new Thread(() => { while (!over) action(); }) { IsBackground = true };
        thread.Start();
        return thread;
    }

    static void Throws<T>(Func<int> compute) where T : Exception
    {
        try { compute(); }
        catch (T) { return; }
        throw new Exception("there was no " + typeof(T).Name);
    }
}
