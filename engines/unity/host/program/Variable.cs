using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Feelbench;

/// <summary>A field that rows hold: on a script of a class, at a path below the player, through a chain of fields. Text has size 0.</summary>
internal sealed record Variable(string Name, int Size, string Path, string Class, string[] Fields)
{
    private const int Most = 200;

    public static Variable Read(Node saved) =>
        new(saved["name"].Text, saved["size"].Int, saved["path"].Text, saved["class"].Text, [.. saved["fields"].Items.Select(each => each.Text)]);

    /// <summary>An automatic property goes by its own name.</summary>
    public static string NameOf(FieldInfo field) => field.Name.StartsWith('<') ? field.Name[1..field.Name.IndexOf('>')] : field.Name;

    /// <summary>All of the player's own scripts', and those that a child's script changes.</summary>
    public static List<Variable> Of(GameObject player, Assembly game, Func<FieldInfo, bool> isAssigned)
    {
        List<Variable> all = [], states = [];
        foreach (Component script in player.Below(false).SelectMany(each => each.Components).Where(each => each.GetType().Assembly == game))
        {
            bool isOwn = ReferenceEquals(script.Owner, player);
            string path = script.Owner!.Path[player.Path.Length..], type = script.GetType().FullName!;
            foreach (FieldInfo field in FieldsOf(script.GetType(), game))
            {
                string name = isOwn ? NameOf(field) : $"{script.name}.{NameOf(field)}";
                if (all.Exists(each => each.Name == name || each.Name.StartsWith(name + ".", StringComparison.Ordinal) || name.StartsWith(each.Name + ".", StringComparison.Ordinal))) continue;
                object? value = field.GetValue(script);
                FieldInfo? inner = value is null or UnityEngine.Object ? null : FieldsOf(value.GetType(), game).FirstOrDefault(each => IsState(each, true));
                if (inner is not null) states.Add(new("state", 0, path, type, [field.Name, inner.Name]));
                else if (IsState(field, false)) states.Add(new("state", 0, path, type, [field.Name]));
                if (name != "state" && SizeOf(field.FieldType) is { } size && (isOwn || isAssigned(field))) all.Add(new(name, size, path, type, [field.Name]));
            }
        }
        // Of several, the one that is called current is the machine's own.
        return [.. states.OrderBy(each => each.Path.Length).ThenBy(each => !each.Fields[^1].Contains("current", StringComparison.OrdinalIgnoreCase)).Take(1), .. all.Take(Most)];
    }

    public Record Write() => new() { ["name"] = Name, ["size"] = Size, ["path"] = Path, ["class"] = Class, ["fields"] = Fields };

    public Func<object?> Bind(GameObject player)
    {
        object? script = player.transform.Find(Path)?.Owner!.Components.Find(each => each.GetType().FullName == Class);
        if (script is null) return () => null;
        FieldInfo first = SerializedField.AllFields(script.GetType()).First(each => each.Name == Fields[0]);
        if (Fields.Length == 1) return () => first.GetValue(script);
        (Type? Type, FieldInfo? Field) inner = default;
        return () =>
        {
            if (first.GetValue(script) is not { } holder) return null;
            if (holder.GetType() != inner.Type) inner = (holder.GetType(), SerializedField.AllFields(holder.GetType()).FirstOrDefault(each => each.Name == Fields[1]));
            return inner.Field?.GetValue(holder);
        };
    }

    private static IEnumerable<FieldInfo> FieldsOf(Type type, Assembly game) => SerializedField.AllFields(type).Where(each => each.DeclaringType!.Assembly == game);

    private static int? SizeOf(Type type) => type == typeof(Vector3) ? 3 : type == typeof(Vector2) ? 2 : type.IsEnum || type == typeof(string) ? 0
        : type == typeof(float) || type == typeof(double) || type == typeof(int) || type == typeof(bool) ? 1 : null;

    /// <summary>An enum, a text or an object of a class for each state, by a name such as m_CurrentState.</summary>
    private static bool IsState(FieldInfo field, bool isInMachine)
    {
        string name = NameOf(field).Replace("m_", "").Replace("_", "").ToLowerInvariant();
        bool isNamed = name is "state" or "currentstate" or "curstate" or "activestate" or "playerstate" or "movementstate" or "movestate" or "characterstate" || (isInMachine && name == "current" && field.DeclaringType!.Name.Contains("State"));
        return isNamed && (field.FieldType.IsEnum || field.FieldType == typeof(string) || field.FieldType.IsAbstract || field.FieldType.IsGenericParameter ||
            (field.FieldType.IsClass && field.DeclaringType!.Assembly.GetTypes().Any(each => each.BaseType == field.FieldType)));
    }
}
