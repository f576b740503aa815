using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>Lists what a timeline may name: actions, axes, buttons and keys. The profile tries those that are used.</summary>
internal static class Inputs
{
    public static List<Record> Describe(World world, Watcher watcher, IEnumerable<Statement> statements)
    {
        HashSet<string> used = [.. watcher.Inputs];
        foreach (string key in statements.SelectMany(each => each.Inputs)) used.Add(key.StartsWith("named:", StringComparison.Ordinal) ? "key:" + KeyNames.Read(key[6..]) : key);
        foreach (MonoBehaviour script in world.Player!.IsDestroyed ? [] : world.Player.GetComponentsInChildren<MonoBehaviour>())
            used.UnionWith(SerializedField.AllFields(script.GetType()).Where(field => field.FieldType == typeof(KeyCode)).Select(field => $"key:{field.GetValue(script)}"));

        List<Record> all = [];
        void Add(string name, string key, bool isUsed, bool isAxis = false, int size = 1, bool isAnalogue = false) => all.Add(new()
        {
            ["name"] = name,
            ["key"] = key,
            ["is_used"] = isUsed,
            ["is_axis"] = isAxis,
            ["size"] = size,
            ["is_analogue"] = isAnalogue,
        });
        foreach (ActionState action in world.Actions.All.Where(each => each.Name != ""))
        {
            bool isPointers = action.Sources.Exists(each => each is { IsOnMouse: true, Key: KeyCode.None });
            Add(action.Name, "action:" + action.Name, action.IsUsed && !isPointers, action.Sources.Exists(each => each.IsAxis), action.Size, action.Sources.Exists(each => each.IsAnalogue));
        }
        foreach (IGrouping<string, AxisEntry> axis in world.Project.Settings.Axes.Where(each => each.Kind != AxisEntry.Mouse && each.Name != "").GroupBy(each => each.Name))
        {
            bool hasStick = axis.Any(each => each.Kind == AxisEntry.Joystick);
            Add(axis.Key, "axis:" + axis.Key, used.Contains("axis:" + axis.Key), hasStick || axis.Any(each => each.Negative.Length > 0), 1, hasStick);
        }
        KeyCode[] keys = [.. Enum.GetValues<KeyCode>().Skip(1)];
        foreach (KeyCode key in keys) Add(key.ToString(), $"key:{key}", used.Contains($"key:{key}"));
        // The Input Manager's own spellings, such as "left shift".
        foreach (KeyCode key in keys)
        {
            string words = string.Concat(key.ToString().Replace("Arrow", "").Select((letter, i) => i > 0 && (char.IsUpper(letter) || char.IsDigit(letter) && key >= KeyCode.Mouse0) ? $" {letter}" : $"{letter}"));
            Add(words.ToLowerInvariant().Replace("control", "ctrl"), $"key:{key}", false);
        }
        // Of two with one name, the first has it.
        return [.. all.OrderBy(each => each["is_used"] is false)];
    }
}
