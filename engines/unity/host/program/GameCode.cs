using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;
using System.Text;
using UnityEngine;

namespace Feelbench;

/// <summary>The compiled scripts of a scene.</summary>
internal sealed class GameCode
{
    private const int BuildsKept = 12;

    private static readonly Dictionary<string, GameCode> Loaded = [];

    private readonly Project project;
    private readonly Dictionary<string, Script> scripts;
    private readonly Dictionary<string, Blueprint> blueprints = [];
    private readonly List<Type> withStatics = [];
    private readonly double?[] given;

    private GameCode(Project project, string key)
    {
        (this.project, Key) = (project, key);
        string folder = FolderOf(project, key);
        Facts = Facts.Load(Path.Join(folder, "Game.facts"));
        Assembly = new AssemblyLoadContext(key).LoadFromAssemblyPath(Path.Join(folder, "Game.dll"));
        scripts = Facts.Scripts.DistinctBy(each => each.File).ToDictionary(each => each.File);
        given = new double?[Facts.Literals.Count];
        Taken = new double?[Facts.Literals.Count];
        Flow = new(Facts);
        Starters = [..
            from type in Assembly.GetTypes()
            where !type.ContainsGenericParameters
            from method in type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly)
            let marked = method.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()
            where marked is not null
            orderby marked.loadType descending
            select (method, marked.loadType == RuntimeInitializeLoadType.AfterSceneLoad)];
    }

    public string Key { get; }
    public Facts Facts { get; }
    public Flow Flow { get; }
    public Assembly Assembly { get; }
    public (MethodInfo Method, bool IsAfterScene)[] Starters { get; }

    /// <summary>For each literal that this run has come to, the value that it had.</summary>
    public double?[] Taken { get; }

    public static GameCode Of(Project project, string key) => Loaded.TryGetValue(key, out GameCode? known) ? known : Loaded[key] = new(project, key);

    /// <summary>Compiles what the files need, unless that has been done for the same scripts.</summary>
    public static GameCode For(Project project, IEnumerable<string> files)
    {
        string[] all = [.. project.Files.Where(each => each.EndsWith(".cs", StringComparison.Ordinal))];
        IEnumerable<string> loadable = project.Resources.Select(each => each.File).Where(each => !each.EndsWith(".cs", StringComparison.Ordinal));
        string request = string.Concat(project.Settings.Defines().Select(each => $"define\t{each}\n").Concat(all.Select(each => $"script\t{each}\n"))
            .Concat(project.ScriptsUsedBy(files.Concat(loadable)).Select(each => $"root\t{each}\n")));
        string contents = string.Concat(all.Select(each => $"{Native.Hash(project.Bytes(each)):x}"));
        string key = $"{Native.Hash(Encoding.UTF8.GetBytes(AppContext.BaseDirectory + request + contents)):x16}";
        if (!Directory.Exists(FolderOf(project, key))) Compile(project, request, FolderOf(project, key));
        Directory.SetLastWriteTimeUtc(FolderOf(project, key), DateTime.UtcNow);
        return Of(project, key);
    }

    public Script? ScriptAt(string file) => scripts.GetValueOrDefault(file);
    public Type? ClassOf(string file) => ScriptAt(file) is { Class: not "" } script ? Assembly.GetType(script.Class) : null;

    /// <summary>As the project's Script Execution Order has it, if it does.</summary>
    public int? OrderOf(Type type) => type.Assembly == Assembly && Facts.Scripts.Find(each => each.Class == type.FullName) is { } script &&
        project.Meta(script.File)["MonoImporter"]["executionOrder"].Int is var order and not 0 ? order : null;

    public Blueprint BlueprintOf(string file, bool isText) => blueprints.TryGetValue(file, out Blueprint? known) ? known
        : blueprints[file] = new(project, this, isText ? project.Prefabs.Expand(file) : Prefabs.Model(file, new(file)));

    public double Given(int literal, double own) => (Taken[literal] = given[literal] ?? own).Value;

    public bool NoteStatics(Type type)
    {
        if (!withStatics.Contains(type)) withStatics.Add(type);
        return true;
    }

    /// <summary>Takes the run's values, and sets each static field as it was at first. .NET runs a class's initializer only once by itself.</summary>
    public unsafe void Reset(World world)
    {
        Array.Clear(Taken);
        for (int i = 0; i < given.Length; i++) given[i] = world.Overrides.Count > 0 && world.Overrides.TryGetValue(Site.KeyOfLiteral(i), out double value) ? value : null;
        Type[] used = [.. withStatics];
        foreach (FieldInfo field in used.SelectMany(type => type.GetFields(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly)))
        {
            if (!field.IsLiteral) field.SetValue(null, null);
        }
        foreach (Type type in used) world.Scripts.Run(null, () => ((delegate*<void>)type.TypeInitializer!.MethodHandle.GetFunctionPointer())());
    }

    private static string FolderOf(Project project, string key) => Path.Join(project.Described["cache"].Text, "builds", key);

    private static void Compile(Project project, string request, string folder)
    {
        Program.Doing = "compiling the scripts";
        string unfinished = Directory.CreateDirectory($"{folder}.{Environment.ProcessId}").FullName;
        foreach (DirectoryInfo old in Directory.GetParent(folder)!.GetDirectories().OrderByDescending(each => each.LastWriteTimeUtc).Skip(BuildsKept))
        {
            if (old.LastWriteTimeUtc < DateTime.UtcNow.AddDays(-1)) old.Delete(true);
        }
        var start = new ProcessStartInfo(project.Described["dotnet"].Text, [Path.Join(AppContext.BaseDirectory, "Compiler.dll"), project.Described["roslyn"].Text, project.Folder, unfinished])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            StandardInputEncoding = new UTF8Encoding(false),
        };
        using Process compiler = Process.Start(start)!;
        compiler.StandardInput.Write(request);
        compiler.StandardInput.Close();
        string[] error = compiler.StandardOutput.ReadToEnd().Split('\t', 3);
        compiler.WaitForExit();
        // Another process may have compiled the same meanwhile.
        if (compiler.ExitCode == 0 && !Directory.Exists(folder)) Directory.Move(unfinished, folder);
        else Directory.Delete(unfinished, true);
        if (error.Length == 3) throw new Refusal(new(error[0], int.Parse(error[1], System.Globalization.CultureInfo.InvariantCulture)), $"this does not compile: {error[2]}");
        if (compiler.ExitCode != 0) throw new InvalidOperationException($"the compiler ended with status {compiler.ExitCode}");
    }
}
