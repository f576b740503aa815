using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Feelbench;

/// <summary>One object of a scene, a prefab or an asset.</summary>
internal sealed class Document(long id, string type, Node node, Place place, int end)
{
    public long Id => id;

    /// <summary>Unity's name for its class.</summary>
    public string Type => type;
    public Node Node { get; set; } = node;
    public Place Place => place;

    /// <summary>The byte at which a further field could be written.</summary>
    public int End => end;

    /// <summary>Whether it only gives an id to an object of a prefab's instance.</summary>
    public bool IsStripped { get; init; }
    public bool IsModel { get; init; }

    public Document Renumbered(Func<long, long> renumber) => new(renumber(id), type, Node.Renumbered(renumber), place, end) { IsModel = IsModel };

    /// <summary>Unity's headings are not valid YAML, so the file is cut at them, and each part is parsed by itself.</summary>
    public static List<Document> ReadAll(string file, byte[] bytes)
    {
        ReadOnlySpan<byte> all = bytes;
        if (all.StartsWith("version https://git-lfs"u8)) throw new Refusal(new(file), "this is only a Git LFS pointer; run `git lfs pull`");
        if (all[..Math.Min(all.Length, 64)].Contains((byte)0) || !all.Contains((byte)':'))
        {
            throw new Refusal(new(file), "this is saved in binary. In Unity, open Edit > Project Settings > Editor, " +
                "set Asset Serialization to Force Text, and save the project");
        }
        if (all.IndexOf("\n<<<<<<< "u8) is var conflict and >= 0)
            throw new Refusal(new(file, all[..conflict].Count((byte)'\n') + 2), "a merge conflict has not been resolved");
        List<Document> documents = [];
        int at = all.IndexOf("--- !u!"u8), line = at < 0 ? 0 : all[..at].Count((byte)'\n') + 1;
        while (at >= 0 && at < all.Length)
        {
            int body = all[at..].IndexOf((byte)'\n') is var headingLength and >= 0 ? at + headingLength + 1 : all.Length;
            int end = all[(body - 1)..].IndexOf("\n--- !u!"u8) is var length and >= 0 ? body + length : all.Length;
            string[] heading = Encoding.UTF8.GetString(all[at..body]).Split(' ', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
            if (heading.Length < 3 || !long.TryParse(heading[2].TrimStart('&'), CultureInfo.InvariantCulture, out long id))
                throw new Refusal(new(file, line), "this heading has no id, such as &1234");
            // A particle system is thousands of lines, of which only the first few matter.
            int modules = heading[1] == "!u!198" ? all[body..end].IndexOf("  InitialModule:"u8) : -1;
            foreach ((string type, Node node) in Node.Parse(bytes, body, modules < 0 ? end : body + modules, new(file, line + 1)).Members)
                documents.Add(new(id, type, node, new(file, line + 1), end) { IsStripped = heading[^1] == "stripped" });
            line += all[at..end].Count((byte)'\n');
            at = end;
        }
        return documents;
    }
}
