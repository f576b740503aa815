using System;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>
/// A component that is not modelled, or whose package is not in the project. The compiler also derives a class from it for
/// each type that scripts name and nothing declares.
/// </summary>
public class Missing : MonoBehaviour
{
    /// <summary>Unity's name for it; empty for a script that nothing names.</summary>
    internal string Kind;

    public Missing() => Kind = IsStub(GetType()) ? GetType().Name : "";

    /// <summary>Whether it would move the body that it is on.</summary>
    internal bool Steers => Kind.EndsWith("Joint", StringComparison.Ordinal) || Kind.EndsWith("Joint2D", StringComparison.Ordinal) ||
        Kind is "NavMeshAgent" or "ArticulationBody" or "WheelCollider" or "PositionConstraint" or "ParentConstraint";

    internal static bool IsStub(Type type) => type.BaseType == typeof(Missing);

    /// <summary>
    /// A scene does not name the class of a package's script. So one that is asked for by a type that does nothing is taken to
    /// be of that type, as is any such part of a model.
    /// </summary>
    internal static Component? StandFor(GameObject owner, Type type)
    {
        bool isInert = type.IsAssignableTo(typeof(IInert)) && type.IsAssignableTo(typeof(Component));
        if (!isInert && !IsStub(type)) return null;
        bool isScript = !isInert || type.IsAssignableTo(typeof(MonoBehaviour));
        Missing? unnamed = owner.Components.OfType<Missing>().FirstOrDefault(each => each.Kind == "" && each.GetType() == typeof(Missing));
        if (isScript ? unnamed is null : !(owner.IsModel && type.IsAssignableTo(typeof(Renderer)))) return null;
        var made = (Component)Serializer.Make(type);
        if (made is Missing { Steers: true }) return null;
        made.Source = unnamed?.Source;
        owner.Attach(made);
        return made;
    }
}

/// <summary>Marks what exists only so that scripts can use it.</summary>
internal interface IInert;
