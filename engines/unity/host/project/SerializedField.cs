using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using UnityEngine.Serialization;

namespace Feelbench;

/// <summary>A field that Unity saves, with each name that a file may have for it.</summary>
internal sealed record SerializedField(FieldInfo Field, string[] Names, bool IsByReference)
{
    private static readonly Dictionary<Type, SerializedField[]> Known = [];

    public static SerializedField[] Of(Type type) =>
        Known.TryGetValue(type, out SerializedField[]? known) ? known : Known[type] = [.. AllFields(type).Where(IsSaved).Select(field => new SerializedField(
            field,
            [field.Name, .. field.GetCustomAttributes<FormerlySerializedAsAttribute>().Select(each => each.oldName)],
            field.IsDefined(typeof(SerializeReference))))];

    /// <summary>Those of its base classes first, private ones too.</summary>
    public static IEnumerable<FieldInfo> AllFields(Type? type) => type is null ? [] :
        AllFields(type.BaseType).Concat(type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly));

    /// <summary>Null if it is no array and no list.</summary>
    public static Type? ItemType(Type type) => type.IsSZArray ? type.GetElementType()
        : type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>) ? type.GenericTypeArguments[0] : null;

    public static bool IsScalar(Type type) => type.IsPrimitive || type.IsEnum || type == typeof(string);

    /// <summary>Whether it is saved field by field, inside its owner.</summary>
    public static bool IsInline(Type type) => !type.IsAssignableTo(typeof(UnityEngine.Object)) && !type.IsAbstract && !type.IsAssignableTo(typeof(Delegate)) &&
        type.IsDefined(typeof(SerializableAttribute), false) && type.Namespace?.StartsWith("System", StringComparison.Ordinal) != true;

    public Node? In(Node saved)
    {
        foreach (string name in Names)
        {
            if (saved.Members.TryGetValue(name, out Node? found)) return found;
        }
        return null;
    }

    private static bool IsSaved(FieldInfo field)
    {
        if (field.IsInitOnly || field.IsDefined(typeof(NonSerializedAttribute))) return false;
        Type type = ItemType(field.FieldType) ?? field.FieldType;
        bool isOwn = field.DeclaringType!.Assembly == typeof(SerializedField).Assembly;
        bool canBe = IsScalar(type) || IsInline(type) || type.IsAssignableTo(typeof(UnityEngine.Object)) || (isOwn && type.IsArray);
        return field.IsDefined(typeof(SerializeReference)) || (canBe && (field.IsPublic || field.IsDefined(typeof(SerializeField))));
    }
}
