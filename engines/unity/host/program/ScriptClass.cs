using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Feelbench;

/// <summary>The messages that a class answers, and its place in the order of execution.</summary>
internal sealed class ScriptClass(Type type)
{
    private static readonly Dictionary<Type, ScriptClass> Known = [];

    private readonly Dictionary<string, MethodInfo[]> named = [];

    public int Order { get; } = World.Now.Code.OrderOf(type) ?? type.GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;

    public static ScriptClass Of(Type type) => Known.TryGetValue(type, out ScriptClass? known) ? known : Known[type] = new(type);

    /// <summary>Private ones too, those of the class itself first.</summary>
    public MethodInfo[] Named(string name)
    {
        if (named.TryGetValue(name, out MethodInfo[]? known)) return known;
        List<MethodInfo> found = [];
        for (Type? at = type; at is not null; at = at.BaseType)
            found.AddRange(at.GetMember(name, MemberTypes.Method, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly).Cast<MethodInfo>());
        return named[name] = [.. found.Where(each => !each.ContainsGenericParameters)];
    }

    /// <summary>Null if it has no such method.</summary>
    public Action? Bind(object script, string name) =>
        Array.Find(Named(name), each => each.GetParameters().Length == 0 && each.ReturnType == typeof(void))?.CreateDelegate<Action>(script);

    /// <summary>A method may leave out the argument.</summary>
    public object? Call(object script, string name, object? argument)
    {
        MethodInfo[] all = Named(name);
        MethodInfo? method = argument is null ? null : Array.Find(all, each => each.GetParameters() is [var only] && only.ParameterType.IsInstanceOfType(argument));
        object?[]? given = method is null ? null : [argument];
        method ??= Array.Find(all, each => each.GetParameters().Length == 0);
        return method?.Invoke(script, BindingFlags.DoNotWrapExceptions, null, given, null);
    }
}
