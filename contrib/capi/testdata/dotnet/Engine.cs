// Runs the game at the path that it is given as Godot's editor does: from memory, in a context that it later unloads.
using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Threading;

static class Engine
{
    static void Main(string[] args)
    {
        AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", Path.GetDirectoryName(args[0]) + Path.DirectorySeparatorChar);
        WeakReference context = Play(args[0], args[1..]);
        for (int tries = 0; context.IsAlive; tries++)
        {
            if (tries == 1000) throw new Exception("the game cannot be unloaded");
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Thread.Sleep(10);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Play(string path, string[] args)
    {
        var context = new AssemblyLoadContext("game", isCollectible: true);
        var game = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(path)));
        game.EntryPoint.Invoke(null, new object[] { args });
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }
}
