using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using System.Text.Json;
using UnityEngine;

namespace Feelbench;

/// <summary>A line of a project's file, by its path from the project's folder.</summary>
internal readonly record struct Place(string? File, int Line = 0);

/// <summary>A value in a YAML or JSON file. What is absent is `Nothing`, which is empty, 0 and has no members.</summary>
internal sealed unsafe class Node
{
    public static readonly Node Nothing = new();

    private static readonly List<Node> NoItems = [];
    private static readonly Dictionary<string, Node> NoMembers = [];
    private static readonly Dictionary<string, Node> ParsedJson = [];

    private List<Node>? items;
    private Dictionary<string, Node>? members;
    private double? number;

    public string Text { get; init; } = "";
    public Place Place { get; init; }

    /// <summary>A scalar's bytes in its file.</summary>
    public int Begin { get; init; }
    public int End { get; init; }

    /// <summary>Whether a prefab's instance gave it in place of the prefab's own.</summary>
    public bool IsOverride { get; init; }

    /// <summary>A reference to an object has its id, and the GUID of its file unless that is the same one.</summary>
    public bool IsReference { get; init; }
    public long Id { get; init; }
    public string Guid { get; init; } = "";

    public List<Node> Items => items ?? NoItems;
    public Dictionary<string, Node> Members => members ?? NoMembers;
    public bool IsList => items is not null;
    public bool IsMapping => members is not null;
    public float Float => (float)Number;
    public int Int => (int)Long;
    public long Long => long.TryParse(Text, CultureInfo.InvariantCulture, out long whole) ? whole : (long)Number;
    public Vector3 Vector => new(this["x"].Float, this["y"].Float, this["z"].Float);
    public bool IsNumber => Text is "" or "true" or "false" || double.TryParse(Text, CultureInfo.InvariantCulture, out _);
    public double Number => number ??= double.TryParse(Text, CultureInfo.InvariantCulture, out double parsed) ? parsed : Text == "true" ? 1 : 0;

    public Node this[string key] => members?.GetValueOrDefault(key) ?? Nothing;
    public Node this[int index] => (uint)index < Items.Count ? Items[index] : Nothing;

    public static Node List(List<Node> items) => new() { items = items };
    public static Node Mapping(Dictionary<string, Node> members) => new() { members = members };
    public static Node Reference(long id, string guid = "") => new() { IsReference = true, Id = id, Guid = guid };

    public bool Has(string key) => members?.ContainsKey(key) ?? false;

    /// <summary>Parses the bytes from `begin` to `end` of a file, which start at `first`.</summary>
    public static Node Parse(byte[] bytes, int begin, int end, Place first)
    {
        Native.Yaml yaml;
        int count;
        fixed (byte* text = bytes) count = Native.fb_parse_yaml(text + begin, end - begin, &yaml);
        if (count < 0) throw new Refusal(first with { Line = first.Line + yaml.ErrorLine }, $"this is not YAML as Unity saves it: {Native.Error}");
        int next = 0;
        return count == 0 ? Nothing : Read(yaml, ref next, begin, first);
    }

    /// <summary>Generated wrappers parse the same text in every run.</summary>
    public static Node OfJson(string text)
    {
        return ParsedJson.TryGetValue(text, out Node? known) ? known : ParsedJson[text] = OfJson(Encoding.UTF8.GetBytes(text.TrimStart('\uFEFF')));
    }

    public static Node OfJson(byte[] bytes)
    {
        using var parsed = JsonDocument.Parse(bytes, new() { AllowTrailingCommas = true });
        return Of(parsed.RootElement);
    }

    /// <summary>A copy whose references within the file are renumbered. What has none is shared.</summary>
    public Node Renumbered(Func<long, long> renumber)
    {
        if (IsReference) return Id == 0 || Guid != "" ? this : Reference(renumber(Id));
        Node? copy = null;
        for (int i = 0; i < items?.Count; i++)
        {
            if (items[i].Renumbered(renumber) is var item && item != items[i]) (copy ??= List([.. items])).Items[i] = item;
        }
        foreach ((string key, Node old) in Members)
        {
            if (old.Renumbered(renumber) is var member && member != old) (copy ??= Mapping(new(Members))).Members[key] = member;
        }
        return copy ?? this;
    }

    /// <summary>A copy with a value at a property path, such as "stats.speeds.Array.data[2]".</summary>
    public Node With(ReadOnlySpan<string> path, Node value)
    {
        if (path.IsEmpty) return value;
        if (path is not ["Array", string step, ..]) return Mapping(new(Members) { [path[0]] = this[path[0]].With(path[1..], value) });
        List<Node> copy = IsList || Text == "" ? [.. Items] : Unpacked();
        int size = step == "size" ? value.Int : int.Parse(step[5..^1], CultureInfo.InvariantCulture) + 1;
        if (size > 1_000_000) throw new Refusal(value.Place, "an array is past the limit of 1,000,000 items");
        // An item beyond a size that was given is stale.
        if (step != "size" && size > copy.Count) return this;
        while (copy.Count < size) copy.Add(copy.Count > 0 ? copy[^1] : Nothing);
        if (step == "size") copy.RemoveRange(size, copy.Count - size);
        else copy[size - 1] = copy[size - 1].With(path[2..], value);
        return List(copy);
    }

    /// <summary>Unity saves an array of whole numbers as one string of hexadecimal digits, low bytes first.</summary>
    public List<Node> Unpacked(int width = 4)
    {
        List<Node> unpacked = [];
        byte[] bytes = Text.Length % 2 == 0 && !Text.AsSpan().ContainsAnyExcept("0123456789abcdefABCDEF") ? Convert.FromHexString(Text) : [];
        for (int at = 0; at + width <= bytes.Length; at += width)
            unpacked.Add(new() { Text = new System.Numerics.BigInteger(bytes.AsSpan(at, width)).ToString(CultureInfo.InvariantCulture) });
        return unpacked;
    }

    private static Node Of(JsonElement json)
    {
        if (json.ValueKind == JsonValueKind.Array)
        {
            Node list = List([]);
            foreach (JsonElement item in json.EnumerateArray()) list.Items.Add(Of(item));
            return list;
        }
        if (json.ValueKind != JsonValueKind.Object) return new() { Text = json.ValueKind == JsonValueKind.String ? json.GetString()! : json.GetRawText() };
        Node mapping = Mapping([]);
        foreach (JsonProperty member in json.EnumerateObject()) mapping.Members[member.Name] = Of(member.Value);
        return mapping;
    }

    private static Node Read(in Native.Yaml yaml, ref int next, int offset, Place first)
    {
        Native.YamlEvent opening = yaml.Events[next++];
        if (opening.Kind == Native.YamlKind.Scalar)
        {
            return new()
            {
                Text = Encoding.UTF8.GetString(yaml.Values + opening.ValueBegin, opening.ValueEnd - opening.ValueBegin),
                Place = first with { Line = first.Line + opening.Line },
                Begin = offset + opening.Begin,
                End = offset + opening.End,
            };
        }
        Node made = opening.Kind == Native.YamlKind.Sequence ? List([]) : Mapping([]);
        while (yaml.Events[next].Kind != Native.YamlKind.End)
        {
            Node item = Read(yaml, ref next, offset, first);
            if (made.IsList) made.Items.Add(item);
            else made.Members[item.Text] = Read(yaml, ref next, offset, first);
        }
        next++;
        return made.Has("fileID") ? Reference(made["fileID"].Long, made["guid"].Text) : made;
    }
}
