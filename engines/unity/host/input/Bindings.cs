using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;

namespace Feelbench;

/// <summary>A processor, an interaction or a composite, as in "Scale(factor=2)". Names are in lower case.</summary>
internal sealed record Modifier(string Name, Dictionary<string, string> Arguments)
{
    public static List<Modifier> ReadAll(string? text)
    {
        List<Modifier> all = [];
        for (string rest = (text ?? "").ToLowerInvariant().Replace(" ", ""); rest != "";)
        {
            int end = rest.IndexOfAny(['(', ',', ';']) is var stop && stop < 0 ? rest.Length : stop;
            int close = rest[end..].StartsWith('(') ? Math.Max(rest.IndexOf(')', end), end + 1) : end;
            string[] arguments = close > end ? rest[(end + 1)..close].Split(',') : [];
            if (end > 0) all.Add(new(rest[..end], arguments.Select(each => each.Split('=')).DistinctBy(pair => pair[0]).ToDictionary(pair => pair[0], pair => pair[^1])));
            rest = rest[Math.Min(close + 1, rest.Length)..];
        }
        return all;
    }

    public float Get(string name, float usual) => Arguments.GetValueOrDefault(name) switch
    {
        null => usual,
        "false" => 0,
        var text => float.TryParse(text, CultureInfo.InvariantCulture, out float number) ? number : 1,
    };

    /// <summary>Null if it is a processor of the project's own.</summary>
    public Vector3? Process(Vector3 value) => Name switch
    {
        "invert" => -value,
        "invertvector2" or "invertvector3" => Vector3.Scale(value, new(1 - 2 * Get("invertx", 1), 1 - 2 * Get("inverty", 1), 1 - 2 * Get("invertz", 1))),
        "scale" => value * Get("factor", 1),
        "scalevector2" or "scalevector3" => Vector3.Scale(value, new(Get("x", 1), Get("y", 1), Get("z", 1))),
        "normalizevector2" or "normalizevector3" => value.normalized,
        "normalize" => value,
        "clamp" => new Vector3(Mathf.Clamp(value.x, Get("min", 0), Get("max", 0)), 0),
        "stickdeadzone" or "axisdeadzone" => value.normalized * Mathf.InverseLerp(Get("min", 0.125f), Get("max", 0.925f), value.magnitude),
        _ => null,
    };
}

/// <summary>A binding of an action, with its parts if it is a composite. Only the keyboard's and the mouse's ever have a value.</summary>
internal sealed class Source
{
    private readonly Modifier? composite;
    private readonly List<(string Name, Source Part)> parts = [];
    private readonly string control = "";

    public Source(InputBinding binding, IEnumerable<InputBinding> itsParts)
    {
        Processors = Modifier.ReadAll(binding.processors);
        Interactions = Modifier.ReadAll(binding.interactions);
        string path = binding.effectivePath ?? "";
        if (binding.isComposite)
        {
            composite = Modifier.ReadAll(path).FirstOrDefault();
            parts = [.. itsParts.Select(part => (part.name?.ToLowerInvariant() ?? "", new Source(part, [])))];
            IsAnalogue = parts.Exists(each => each.Part.IsAnalogue);
            Size = composite?.Name is "2dvector" or "dpad" or "3dvector" ? 2 : 1;
            return;
        }
        string[] steps = path.Split('/', 2, StringSplitOptions.RemoveEmptyEntries);
        if (steps.Length < 2) return;
        IsOnMouse = steps[0].Trim('<', '>') is "Mouse" or "Pointer";
        if (IsOnMouse || steps[0].Trim('<', '>') == "Keyboard") (Key, control) = (KeyNames.Read(steps[1]), steps[1]);
        IsAnalogue = steps[1].Contains("stick", StringComparison.OrdinalIgnoreCase);
        Size = steps[1] is "delta" or "position" or "scroll" or "leftStick" or "rightStick" or "stick" or "dpad" ? 2 : 1;
    }

    public List<Modifier> Processors { get; }
    public List<Modifier> Interactions { get; }
    public KeyCode Key { get; }
    public int Size { get; } = 1;
    public bool IsAnalogue { get; }
    public bool IsOnMouse { get; }
    public bool IsAxis => Size == 2 || IsAnalogue || composite?.Name is "1daxis" or "axis";

    /// <summary>Whether it gives a value afresh in each frame in which the mouse moves.</summary>
    public bool IsMotion => control.StartsWith("delta", StringComparison.Ordinal);

    public Vector3 Read(DeviceState state)
    {
        if (composite is null)
        {
            if (Key != KeyCode.None || control == "anyKey") return new((control == "anyKey" ? state.AnyKey : state.IsHeld(Key)) ? 1 : 0, 0);
            Vector2 pair = IsMotion ? state.MouseMotion : control.StartsWith("position", StringComparison.Ordinal) ? state.MousePosition : default;
            return control.EndsWith("/x", StringComparison.Ordinal) ? new(pair.x, 0) : control.EndsWith("/y", StringComparison.Ordinal) ? new(pair.y, 0) : pair;
        }
        float Part(string name) => parts.Where(each => each.Name == name).Select(each => each.Part.Read(state).x).DefaultIfEmpty().Max();
        var way = new Vector3(Part("right") - Part("left"), Part("up") - Part("down"), Part("forward") - Part("backward"));
        return composite.Name switch
        {
            "2dvector" or "dpad" => composite.Get("mode", 0) == 0 && composite.Get("normalize", 1) != 0 ? way.normalized : way,
            "3dvector" => composite.Get("mode", 0) == 1 ? way.normalized : way,
            "1daxis" or "axis" => new(Between(Part("negative"), Part("positive")), 0),
            _ => new(parts.Select(each => Part(each.Name)).DefaultIfEmpty().Min(), 0),
        };
    }

    /// <summary>The keys that give the value; null if none do.</summary>
    public KeyCode[]? KeysFor(Vector2 value)
    {
        if (value.x is not (0 or 1 or -1) || value.y is not (0 or 1 or -1)) return null;
        if (composite is null) return Key != KeyCode.None && value == Vector2.right ? [Key] : null;
        string[] names = composite.Name switch
        {
            "2dvector" or "dpad" => [value.x > 0 ? "right" : value.x < 0 ? "left" : "", value.y > 0 ? "up" : value.y < 0 ? "down" : ""],
            "3dvector" => [value.x > 0 ? "right" : value.x < 0 ? "left" : "", value.y > 0 ? "forward" : value.y < 0 ? "backward" : ""],
            "1daxis" or "axis" => [value.x > 0 ? "positive" : "negative"],
            _ => [.. parts.Select(each => each.Name)],
        };
        KeyCode[] keys = [.. names.Where(name => name != "").Select(name => parts.Find(each => each.Name == name && each.Part.Key != KeyCode.None).Part?.Key ?? default)];
        return keys.Contains(KeyCode.None) ? null : keys;
    }

    private float Between(float negative, float positive)
    {
        (float low, float high) = (composite!.Get("minvalue", -1), composite.Get("maxvalue", 1));
        float side = negative > 0 && positive > 0 ? composite.Get("whichsidewins", 0) switch { 1 => 1, 2 => -1, _ => 0 } : positive - negative;
        return (low + high) / 2 + side * (high - low) / 2;
    }
}
