#if NET5_0_OR_GREATER
using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Racekit
{
    /// <summary>
    /// Finds the library when .NET's own search has failed. Godot loads a game's assembly from memory, so .NET does not know
    /// its folder. Godot makes that folder the base directory.
    /// </summary>
    static class Resolver
    {
        // NativeLibrary.SetDllImportResolver can be called only once for an assembly, and the game may need it.
        public static void Install()
        {
            var context = AssemblyLoadContext.GetLoadContext(typeof(Resolver).Assembly);
            context.ResolvingUnmanagedDll += Resolve;
            context.Unloading += Uninstall;
        }

        // A handler that stayed would keep the editor from unloading the assembly.
        static void Uninstall(AssemblyLoadContext context) => context.ResolvingUnmanagedDll -= Resolve;

        static IntPtr Resolve(Assembly assembly, string name)
        {
            if (name != Native.Library) return IntPtr.Zero;
            string path = Path.Combine(AppContext.BaseDirectory, FileName());
            return File.Exists(path) ? NativeLibrary.Load(path) : IntPtr.Zero;
        }

        static string FileName()
        {
            if (OperatingSystem.IsWindows()) return "racekit.dll";
            return OperatingSystem.IsMacOS() ? "libracekit.dylib" : "libracekit.so";
        }
    }
}
#endif
