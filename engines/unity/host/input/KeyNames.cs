using System;
using System.Collections.Generic;
using UnityEngine;

namespace Feelbench;

/// <summary>Reads a key's name as the Input Manager or the Input System spells it.</summary>
internal static class KeyNames
{
    private static readonly Dictionary<string, KeyCode> Known = new(StringComparer.OrdinalIgnoreCase)
    {
        ["up"] = KeyCode.UpArrow,
        ["down"] = KeyCode.DownArrow,
        ["left"] = KeyCode.LeftArrow,
        ["right"] = KeyCode.RightArrow,
        ["enter"] = KeyCode.Return,
        ["shift"] = KeyCode.LeftShift,
        ["ctrl"] = KeyCode.LeftControl,
        ["alt"] = KeyCode.LeftAlt,
        ["leftButton"] = KeyCode.Mouse0,
        ["press"] = KeyCode.Mouse0,
        ["rightButton"] = KeyCode.Mouse1,
        ["middleButton"] = KeyCode.Mouse2,
    };

    /// <summary>None if it is no key.</summary>
    public static KeyCode Read(string name)
    {
        if (Known.TryGetValue(name, out KeyCode known)) return known;
        string plain = name.ToLowerInvariant().Replace(" ", "").Replace("ctrl", "control").Replace("digit", "alpha").Replace("numpad", "keypad");
        if (plain is ['[', .., ']']) plain = "keypad" + plain[1..^1];
        if (plain is ['#', '(', .., ')']) plain = plain[2..^1];
        return Known[name] = plain.Length == 1 ? (plain[0] < 128 ? (KeyCode)plain[0] : default) : Enum.TryParse(plain, true, out KeyCode code) ? code : default;
    }
}
