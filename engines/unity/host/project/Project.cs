using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Feelbench;

/// <summary>A project's files. Each is read once, when it is first needed, and none is ever written.</summary>
internal sealed class Project
{
    private const long MostBytes = 256 << 20;
    private static readonly string[] LoadedEndings = [".cs", ".prefab", ".asset", ".unity", ".inputactions"];

    private readonly Dictionary<string, byte[]> contents = [];
    private readonly Dictionary<string, List<Document>> documents = [];
    private readonly Dictionary<string, Node> metas = [];
    private readonly Dictionary<string, string> byGuid = [];
    private readonly HashSet<string> files;
    private ProjectSettings? settings;
    private bool knowsAllGuids;

    public Project(Node described, string workspace)
    {
        Described = described;
        Files = [.. described["files"].Items.Select(each => each.Text)];
        files = [.. Files];
        Scenes = [.. Files.Where(each => each.EndsWith(".unity", StringComparison.Ordinal))];
        Resources = [..
            from file in Files
            let at = ("/" + file).LastIndexOf("/Resources/", StringComparison.Ordinal)
            where at >= 0 && !file.EndsWith(".meta", StringComparison.Ordinal)
            select (Path.ChangeExtension(file[(at + 10)..], null).ToLowerInvariant(), file)];
        Scratch = new(this, workspace);
        Prefabs = new(this);
    }

    /// <summary>As lib/feelbench/game/unity/project.cpp writes it.</summary>
    public Node Described { get; }
    public string Folder => Described["folder"].Text;
    public List<string> Files { get; }
    public List<string> Scenes { get; }
    public List<(string Name, string File)> Resources { get; }
    public Scratch Scratch { get; }
    public Prefabs Prefabs { get; }
    public ProjectSettings Settings => settings ??= new(this);

    /// <summary>All that a run has depended on so far.</summary>
    public IEnumerable<string> FilesRead => contents.Keys;

    public bool Has(string file) => files.Contains(file);

    /// <summary>As the user would write it.</summary>
    public string Show(Place place)
    {
        string path = Path.Join(Described["shown"].Text is "." or "./" ? "" : Described["shown"].Text.TrimEnd('/'), place.File).Replace('\\', '/');
        return (path == "" ? "." : path) + (place.Line > 0 ? $":{place.Line}" : "");
    }

    public byte[] Bytes(string file)
    {
        if (contents.TryGetValue(file, out byte[]? known)) return known;
        var info = new FileInfo(Path.Join(Folder, file));
        if (info.Length > MostBytes) throw new Refusal(new(file), $"it is past the limit of {MostBytes >> 20} MB");
        return contents[file] = File.ReadAllBytes(info.FullName);
    }

    /// <summary>None if there is no such file.</summary>
    public List<Document> Documents(string file) =>
        documents.TryGetValue(file, out List<Document>? known) ? known : documents[file] = Has(file) ? Document.ReadAll(file, Bytes(file)) : [];

    public Node Meta(string file)
    {
        if (metas.TryGetValue(file, out Node? known)) return known;
        byte[] bytes = Has(file + ".meta") ? Bytes(file + ".meta") : [];
        return metas[file] = Node.Parse(bytes, bytes.AsSpan().StartsWith(Encoding.UTF8.Preamble) ? 3 : 0, bytes.Length, new(file + ".meta", 1));
    }

    /// <summary>Most GUIDs are of pictures and sounds, so those are read only if one is asked for that is not `loaded`.</summary>
    public string? PathOf(string guid, bool loaded = false)
    {
        if (byGuid.Count == 0) ReadGuids(true);
        if (!byGuid.ContainsKey(guid) && !loaded && !knowsAllGuids) ReadGuids(false);
        return byGuid.GetValueOrDefault(guid);
    }

    /// <summary>The scripts that these files use, also through the prefabs and assets that they name.</summary>
    public SortedSet<string> ScriptsUsedBy(IEnumerable<string> first)
    {
        SortedSet<string> scripts = new(StringComparer.Ordinal);
        HashSet<string> seen = [];
        for (Queue<string> open = new(first); open.TryDequeue(out string? file);)
        {
            if (!seen.Add(file)) continue;
            if (file.EndsWith(".cs", StringComparison.Ordinal)) scripts.Add(file);
            if (Path.GetExtension(file) is not (".unity" or ".prefab" or ".asset") || !IsText(file)) continue;
            foreach (string guid in GuidsIn(Bytes(file)))
            {
                if (PathOf(guid, true) is { } used && !used.EndsWith(".unity", StringComparison.Ordinal)) open.Enqueue(used);
            }
        }
        return scripts;
    }

    public bool IsText(string file) => Head(file).AsSpan().IndexOf("%YAML"u8) is >= 0 and <= 3;
    public bool Mentions(string file, string guid) => File.ReadAllBytes(Path.Join(Folder, file)).AsSpan().IndexOf(Encoding.ASCII.GetBytes(guid)) >= 0;

    private static HashSet<string> GuidsIn(ReadOnlySpan<byte> text)
    {
        HashSet<string> guids = [];
        for (int at; (at = text.IndexOf("guid: "u8) + 6) > 5 && at + 32 <= text.Length; text = text[at..]) guids.Add(Encoding.ASCII.GetString(text.Slice(at, 32)));
        return guids;
    }

    private byte[] Head(string file)
    {
        using var handle = File.OpenHandle(Path.Join(Folder, file));
        var head = new byte[128];
        return head[..RandomAccess.Read(handle, head, 0)];
    }

    private void ReadGuids(bool loaded)
    {
        knowsAllGuids = !loaded;
        foreach (string meta in Files.Where(each => each.EndsWith(".meta", StringComparison.Ordinal) && Has(each[..^5])))
        {
            if (LoadedEndings.Contains(Path.GetExtension(meta[..^5])) == loaded && GuidsIn(Head(meta)).FirstOrDefault() is { } guid) byGuid.TryAdd(guid, meta[..^5]);
        }
    }
}
