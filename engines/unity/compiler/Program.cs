using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Feelbench;

/// <summary>
/// Compiles a project's scripts into Game.dll and Game.facts. Its arguments are the folders of Roslyn, the project and the output. Each
/// line of its input is `define`, `script` or `root`, a tab and a value; the roots are the scripts that a scene uses.
/// </summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            Path.Join(arguments[0], name.Name + ".dll") is var path && File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        return Compile(arguments[1], arguments[2]);
    }

    /// <summary>It is kept apart from Main, which must be compiled before Roslyn can be found.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Compile(string project, string output)
    {
        ILookup<string, string> request = Console.In.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries)
            .Select(line => line.Split('\t', 2)).ToLookup(pair => pair[0], pair => pair[1]);
        var facts = new Facts();
        var build = new Build(Selection.Needed(project, request["script"], request["root"], request["define"], facts));
        var types = new TypeRepair(build);
        // This keeps every character in its place, so that values can still be found in the files.
        for (int round = 0; round < 10 && types.Mend(build.Errors()); round++) { }
        var symbols = new Symbols(build.Compilation, facts);
        foreach (Source source in build.Sources) new Analysis(source, build.Model(source), symbols, facts).Run();
        new Instrumenter(build, symbols, facts).Run();

        var code = new CodeRepair(build, facts);
        for (int round = 0; ; round++)
        {
            Problem[] errors = build.Errors() is { Length: > 0 } found ? found : build.Emit(Path.Join(output, "Game.dll"));
            if (errors.Length == 0) break;
            if (round < 60 && (types.Mend(errors) || code.Mend(errors))) continue;
            Console.Write($"{errors[0].Source?.File}\t{errors[0].Line}\t{errors[0].Message}");
            return 1;
        }
        facts.Save(Path.Join(output, "Game.facts"));
        return 0;
    }
}
