using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>An entry of the Input Manager. Several may share a name.</summary>
internal sealed record AxisEntry(string Name, KeyCode[] Positive, KeyCode[] Negative, float Gravity = 1000, float Sensitivity = 1000,
    bool Snaps = false, int Kind = AxisEntry.Keys, int Axis = 0, float Dead = 0.001f, bool Inverts = false)
{
    public const int Keys = 0, Mouse = 1, Joystick = 2;

    /// <summary>Those of a new project.</summary>
    public static AxisEntry[] Usual =>
    [
        new("Horizontal", [KeyCode.RightArrow, KeyCode.D], [KeyCode.LeftArrow, KeyCode.A], 3, 3, true),
        new("Vertical", [KeyCode.UpArrow, KeyCode.W], [KeyCode.DownArrow, KeyCode.S], 3, 3, true),
        new("Fire1", [KeyCode.LeftControl, KeyCode.Mouse0], []),
        new("Fire2", [KeyCode.LeftAlt, KeyCode.Mouse1], []),
        new("Fire3", [KeyCode.LeftShift, KeyCode.Mouse2], []),
        new("Jump", [KeyCode.Space], []),
        new("Mouse X", [], [], Sensitivity: 0.1f, Kind: Mouse),
        new("Mouse Y", [], [], Sensitivity: 0.1f, Kind: Mouse, Axis: 1),
        new("Mouse ScrollWheel", [], [], Kind: Mouse, Axis: 2),
        new("Horizontal", [], [], Kind: Joystick),
        new("Vertical", [], [], Kind: Joystick),
        new("Submit", [KeyCode.Return, KeyCode.Space], []),
        new("Cancel", [KeyCode.Escape], []),
    ];

    public static AxisEntry Read(Node saved)
    {
        KeyCode[] Named(params string[] fields) => [.. fields.Select(field => KeyNames.Read(saved[field].Text)).Where(key => key != KeyCode.None)];
        return new(saved["m_Name"].Text, Named("positiveButton", "altPositiveButton"), Named("negativeButton", "altNegativeButton"),
            saved["gravity"].Float, saved["sensitivity"].Float, saved["snap"].Int != 0, saved["type"].Int, saved["axis"].Int, saved["dead"].Float, saved["invert"].Int != 0);
    }
}

/// <summary>The Input Manager during a run. It takes input at the start of a frame, so a frame with no fixed step hides a press from FixedUpdate.</summary>
internal sealed class InputAxes(AxisEntry[] entries)
{
    private readonly Dictionary<string, int[]> byName = Enumerable.Range(0, entries.Length).GroupBy(i => entries[i].Name).ToDictionary(each => each.Key, each => each.ToArray());
    private readonly float[] eased = new float[entries.Length];
    private Dictionary<string, Vector2> directBefore = [];
    private bool isMoving;

    public DeviceState State { get; } = new();

    /// <summary>Null if only a stick gives this value.</summary>
    public KeyCode[]? KeysFor(string name, float value) => Math.Abs(value) != 1 ? null :
        byName[name].Select(i => value > 0 != entries[i].Inverts ? entries[i].Positive : entries[i].Negative).FirstOrDefault(keys => keys.Length > 0)?[..1];

    public void BeginFrame(ReadOnlySpan<InputChange> changes, float dt)
    {
        State.BeginFrame();
        if (State.Direct.Count + directBefore.Count > 0) directBefore = new(State.Direct);
        foreach (InputChange change in changes) State.Apply(change);
        if (!isMoving && changes.IsEmpty) return;
        isMoving = false;
        for (int i = 0; i < entries.Length; i++)
        {
            AxisEntry entry = entries[i];
            (bool more, bool less) = (Any(entry.Positive, State.IsHeld), Any(entry.Negative, State.IsHeld));
            float goal = more == less ? 0 : more ? 1 : -1;
            if (entry.Snaps && (goal * eased[i] < 0 || (more && less))) eased[i] = 0;
            if (!(more && less)) eased[i] = Mathf.MoveTowards(eased[i], goal, dt * (goal == 0 ? entry.Gravity : entry.Sensitivity));
            isMoving |= eased[i] != goal;
        }
    }

    public float Value(string name, bool isRaw)
    {
        float best = State.Direct.Count > 0 ? State.Direct.GetValueOrDefault("axis:" + name).x : 0;
        foreach (int i in Named(name))
        {
            AxisEntry entry = entries[i];
            float value = entry.Kind == AxisEntry.Mouse ? (entry.Axis < 2 ? State.MouseMotion[entry.Axis] * entry.Sensitivity : 0)
                : isRaw ? (Any(entry.Positive, State.IsHeld) ? 1 : 0) - (Any(entry.Negative, State.IsHeld) ? 1 : 0)
                : Math.Abs(eased[i]) < entry.Dead ? 0 : eased[i];
            if (Math.Abs(value) > Math.Abs(best)) best = entry.Inverts ? -value : value;
        }
        return best;
    }

    public bool IsHeld(string name) => AnyKeyOf(name, State.IsHeld) || IsTilted(State.Direct, name);
    public bool WasPressed(string name) => AnyKeyOf(name, State.WasPressed) || (IsTilted(State.Direct, name) && !IsTilted(directBefore, name));
    public bool WasReleased(string name) => AnyKeyOf(name, State.WasReleased) || (!IsTilted(State.Direct, name) && IsTilted(directBefore, name));

    private static bool IsTilted(Dictionary<string, Vector2> direct, string name) => direct.Count > 0 && direct.ContainsKey("axis:" + name);

    private static bool Any(KeyCode[] keys, Predicate<KeyCode> test) => Array.Exists(keys, test);

    private bool AnyKeyOf(string name, Predicate<KeyCode> test)
    {
        foreach (int i in Named(name))
        {
            if (Any(entries[i].Positive, test) || Any(entries[i].Negative, test)) return true;
        }
        return false;
    }

    private int[] Named(string name)
    {
        World.Now.Watcher?.NoteInput("axis:" + name);
        return byName.GetValueOrDefault(name) ?? throw new ArgumentException($"the Input Manager has no axis or button '{name}'");
    }
}
