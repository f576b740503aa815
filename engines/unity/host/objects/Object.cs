using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;

namespace UnityEngine;

public enum FindObjectsSortMode { None, InstanceID }

public enum FindObjectsInactive { Exclude, Include }

[Flags]
public enum HideFlags { None = 0, HideInHierarchy = 1, HideInInspector = 2, NotEditable = 8, DontSave = 52, HideAndDontSave = 61 }

public class UnityException(string message = "") : Exception(message);

public class MissingReferenceException(string message = "") : Exception(message);

public class MissingComponentException(string message = "") : Exception(message);

public class Object
{
    private readonly int instanceId = ++World.Now.ObjectCount;
    private string ownName = "";

    internal bool IsDestroyed;

    /// <summary>What it, or the original that it is a copy of, was read from.</summary>
    internal Document? Source;

    public string name
    {
        get => Named.ownName;
        set => Named.ownName = value;
    }

    public HideFlags hideFlags { get; set; }
    private Object Named => (this as Component)?.Owner ?? this;

    public int GetInstanceID() => instanceId;
    public override int GetHashCode() => instanceId;
    public override bool Equals(object? other) => other is Object or null && this == other as Object;
    public override string ToString() => $"{name} ({GetType().FullName})";

    /// <summary>A destroyed object equals null.</summary>
    public static implicit operator bool(Object? exists) => exists is { IsDestroyed: false };
    public static bool operator ==(Object? x, Object? y) => x is null ? !y : y is null ? !x : ReferenceEquals(x, y);
    public static bool operator !=(Object? x, Object? y) => !(x == y);

    public static void Destroy(Object? obj, float t = 0) => World.Now.Scripts.Destroy(obj, t);
    public static void DestroyImmediate(Object? obj, bool allowDestroyingAssets = false) => obj?.DestroyNow();
    public static void DontDestroyOnLoad(Object target) { }

    public static T Instantiate<T>(T original) where T : Object => Instantiate(original, (Transform?)null);
    public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object => Instantiate(original, position, rotation, null);
    public static T Instantiate<T>(T original, Transform? parent) where T : Object => Instantiate(original, parent, false);

    public static T Instantiate<T>(T original, Transform? parent, bool worldPositionStays) where T : Object =>
        Cloner.Clone(original, (copy, from) =>
        {
            copy.SetParent(parent, false);
            if (worldPositionStays || parent is null) copy.SetPositionAndRotation(from.position, from.rotation);
        });

    public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation, Transform? parent) where T : Object =>
        Cloner.Clone(original, (copy, _) =>
        {
            copy.SetParent(parent, false);
            copy.SetPositionAndRotation(position, rotation);
        });

    public static Object? FindObjectOfType(Type type, bool includeInactive = false) => InScene(type, includeInactive).FirstOrDefault();
    public static T? FindObjectOfType<T>(bool includeInactive = false) where T : Object => (T?)FindObjectOfType(typeof(T), includeInactive);
    public static T[] FindObjectsOfType<T>(bool includeInactive = false) where T : Object => [.. InScene(typeof(T), includeInactive).Cast<T>()];
    public static T? FindFirstObjectByType<T>(FindObjectsInactive findObjectsInactive = default) where T : Object => FindObjectOfType<T>(findObjectsInactive != default);
    public static T? FindAnyObjectByType<T>(FindObjectsInactive findObjectsInactive = default) where T : Object => FindFirstObjectByType<T>(findObjectsInactive);
    public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode = default) where T : Object => FindObjectsOfType<T>();

    public static T[] FindObjectsByType<T>(FindObjectsInactive findObjectsInactive, FindObjectsSortMode sortMode = default) where T : Object =>
        FindObjectsOfType<T>(findObjectsInactive != default);

    public static Object[] FindObjectsOfType(Type type, bool includeInactive = false)
    {
        // Scripts cast the result to an array of the type.
        Object[] found = [.. InScene(type, includeInactive)];
        var typed = (Object[])Array.CreateInstance(type, found.Length);
        found.CopyTo(typed, 0);
        return typed;
    }

    internal virtual void DestroyNow() => IsDestroyed = true;

    private static IEnumerable<Object> InScene(Type type, bool includeInactive) =>
        World.Now.OfType(type).Where(each => includeInactive || (each as GameObject ?? ((Component)each).Owner!).activeInHierarchy);
}

public class ScriptableObject : Object
{
    public static T CreateInstance<T>() where T : ScriptableObject => (T)CreateInstance(typeof(T));

    public static ScriptableObject CreateInstance(Type type)
    {
        var made = (ScriptableObject)Serializer.Make(type);
        made.Wake();
        return made;
    }

    internal void Wake()
    {
        World.Now.Scripts.Send(this, "Awake");
        World.Now.Scripts.Send(this, "OnEnable");
    }
}
