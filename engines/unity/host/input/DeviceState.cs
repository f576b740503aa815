using System;
using System.Collections.Generic;
using UnityEngine;

namespace Feelbench;

/// <summary>One of a timeline's inputs takes a value. Its key is "axis:", "key:" or "action:" and a name, or the mouse's.</summary>
internal readonly record struct InputChange(int Frame, string Key, Vector2 Value);

/// <summary>The keyboard and the mouse. An axis or an action is worked by pressing the keys that are bound to it.</summary>
internal sealed class DeviceState
{
    private const int KeyCount = 512;

    private readonly Dictionary<string, Vector2> given = [];
    private bool[] held = new bool[KeyCount], heldBefore = new bool[KeyCount];
    private readonly HashSet<KeyCode> pressed = [], released = [];

    /// <summary>The axes and actions whose values no keys could give, as a gamepad does.</summary>
    public Dictionary<string, Vector2> Direct { get; } = [];
    public bool AnyKey => Array.IndexOf(held, true) >= 0;
    public bool AnyKeyDown => pressed.Count > 0;
    public Vector2 MouseMotion => given.GetValueOrDefault("mouse_motion");
    public Vector2 MousePosition => (given.GetValueOrDefault("mouse") + Vector2.one) / 2 * new Vector2(Screen.width, Screen.height);

    public bool IsHeld(KeyCode key) => (uint)key < KeyCount && held[(int)key];
    public bool WasPressed(KeyCode key) => pressed.Count > 0 && pressed.Contains(key);
    public bool WasReleased(KeyCode key) => released.Count > 0 && released.Contains(key);

    public void BeginFrame()
    {
        pressed.Clear();
        released.Clear();
    }

    public void Apply(InputChange change)
    {
        given[change.Key] = change.Value;
        Resolve();
    }

    /// <summary>Works out the keys anew, as it must when a script has made an action.</summary>
    public void Resolve()
    {
        (held, heldBefore) = (heldBefore, held);
        Array.Clear(held);
        Direct.Clear();
        foreach ((string key, Vector2 value) in given)
        {
            if (value.Equals(default) || key.Split(':', 2) is not [string kind, string name]) continue;
            KeyCode[]? keys = kind switch
            {
                "key" => value.x >= 0.5f ? [Enum.Parse<KeyCode>(name)] : [],
                "axis" => World.Now.Axes.KeysFor(name, value.x),
                _ => World.Now.Actions.KeysFor(name, value),
            };
            if (keys is null) Direct[key] = value;
            foreach (KeyCode each in keys ?? []) held[(int)each] = true;
        }
        for (int key = 0; key < KeyCount; key++)
        {
            if (held[key] != heldBefore[key]) (held[key] ? pressed : released).Add((KeyCode)key);
        }
    }
}
