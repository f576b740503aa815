using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Feelbench;

/// <summary>Fills objects from what was saved of them. A field that is not there keeps its default, and an unknown one is passed over.</summary>
internal sealed class Serializer(Func<Node, Type, Object?> resolve)
{
    /// <summary>As in Unity, which ends a class that contains itself there.</summary>
    private const int MostDepth = 10;

    private readonly Dictionary<long, object?> shared = [];
    private Node references = Node.Nothing;

    /// <summary>As Unity makes one: what it saves inline is never null.</summary>
    public static object Make(Type type, int depth = 0)
    {
        const BindingFlags any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DoNotWrapExceptions;
        object made = Constructor.Of(type)?.Invoke(any, null, null, null) ?? RuntimeHelpers.GetUninitializedObject(type);
        foreach (SerializedField each in SerializedField.Of(type))
        {
            Type own = each.Field.FieldType;
            if (own.IsValueType || own.IsAssignableTo(typeof(Object)) || each.Field.GetValue(made) is not null) continue;
            if (own == typeof(string)) each.Field.SetValue(made, "");
            else if (SerializedField.ItemType(own) is not null) each.Field.SetValue(made, ListOf(own, 0));
            else if (!each.IsByReference && depth < MostDepth) each.Field.SetValue(made, Make(own, depth + 1));
        }
        return made;
    }

    public static IList ListOf(Type type, int count)
    {
        Array items = Array.CreateInstance(SerializedField.ItemType(type)!, count);
        return type.IsArray ? items : (IList)Activator.CreateInstance(type, [items])!;
    }

    /// <summary>Its saved fields as dictionaries, lists and scalars.</summary>
    public static object? Plain(object? value, int depth = 0) => value switch
    {
        Enum => Convert.ToInt64(value, CultureInfo.InvariantCulture),
        null or string => value,
        IList list => list.Cast<object?>().Select(item => Plain(item, depth + 1)).ToList(),
        _ when SerializedField.IsScalar(value.GetType()) => value,
        _ when depth > MostDepth || (value is Object && depth > 0) => null,
        _ => SerializedField.Of(value.GetType()).ToDictionary(each => each.Field.Name, each => Plain(each.Field.GetValue(value), depth + 1)),
    };

    public void Fill(Object target, Document saved)
    {
        shared.Clear();
        references = saved.Node["references"];
        target.Source = saved;
        Fill(target, saved.Node, saved);
    }

    public void Fill(object target, Node saved, Document? document = null)
    {
        Dictionary<string, double> overrides = World.Now.Overrides;
        foreach (SerializedField each in SerializedField.Of(target.GetType()))
        {
            FieldInfo field = each.Field;
            if (each.In(saved) is { } node) field.SetValue(target, Read(field.FieldType, node, field.GetValue(target), each.IsByReference));
            else if (overrides.Count > 0 && document is not null && overrides.TryGetValue(Site.KeyOfAdded(document, field.Name), out double given))
                field.SetValue(target, Number(field.FieldType, given));
        }
        if (target is ISerializationCallbackReceiver receiver) World.Now.Scripts.Run(target as Object, receiver.OnAfterDeserialize);
    }

    private static object Number(Type type, double value) =>
        type == typeof(float) ? (float)value
        : type == typeof(bool) ? value != 0
        : type.IsEnum ? Enum.ToObject(type, (long)value)
        : type == typeof(int) ? (int)(long)value
        : type == typeof(char) ? (char)value
        : Convert.ChangeType(value, type, CultureInfo.InvariantCulture);

    private object? Read(Type type, Node node, object? current, bool byReference)
    {
        if (type == typeof(string)) return node.Text;
        if (SerializedField.IsScalar(type))
        {
            if (node.IsMapping || node.IsList || node.IsReference) return current;
            if (!node.IsNumber) return node.Text.Contains(',') && node.Text.All(letter => char.IsDigit(letter) || letter is ',' or '-')
                ? throw new Refusal(node.Place, $"'{node.Text}' is no number; write it with a decimal point")
                : current;
            Dictionary<string, double> overrides = World.Now.Overrides;
            return Number(type, overrides.Count > 0 && overrides.TryGetValue(Site.KeyOf(node), out double given) ? given : node.Number);
        }
        if (SerializedField.ItemType(type) is { } itemType)
        {
            int width = itemType == typeof(bool) || itemType == typeof(byte) ? 1 : itemType == typeof(long) ? 8 : 4;
            List<Node> items = node.IsList || !SerializedField.IsScalar(itemType) ? node.Items : node.Unpacked(width);
            IList list = ListOf(type, items.Count);
            for (int i = 0; i < items.Count; i++) list[i] = Read(itemType, items[i], list[i], byReference);
            return list;
        }
        if (type.IsAssignableTo(typeof(Object))) return node.Id == 0 ? null : resolve(node, type);
        if (byReference) return Shared(node.Has("rid") ? node["rid"].Long : node["id"].Long);
        // Field initializers may give several objects one instance, which must not be written into.
        object made = current is null ? Make(type) : type.IsValueType ? current : Cloner.Copy(current, type, []) ?? current;
        Fill(made, node);
        return made;
    }

    private object? Shared(long id)
    {
        if (shared.TryGetValue(id, out object? known)) return known;
        Node entry = references["RefIds"].Items.Find(each => each["rid"].Long == id) ?? references[id.ToString("X8", CultureInfo.InvariantCulture)];
        string name = $"{entry["type"]["ns"].Text}.{entry["type"]["class"].Text}".TrimStart('.').Replace('/', '+');
        if (name == "" || World.Now.Code.Assembly.GetType(name) is not { } type) return null;
        object made = shared[id] = Make(type);
        Fill(made, entry["data"]);
        return made;
    }

    private static class Constructor
    {
        private static readonly Dictionary<Type, ConstructorInfo?> Known = [];

        public static ConstructorInfo? Of(Type type) => Known.TryGetValue(type, out ConstructorInfo? known) ? known
            : Known[type] = type.GetConstructor(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic, Type.EmptyTypes);
    }
}
