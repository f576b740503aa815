using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;
using Object = UnityEngine.Object;

namespace Feelbench;

/// <summary>Instantiate: copies what Unity would save, and points references within the original at the copy.</summary>
internal static class Cloner
{
    private const int MostObjects = 1_000_000;

    /// <summary>`place` is given the copy's transform and the original's, before the copy wakes.</summary>
    public static T Clone<T>(T original, Action<Transform, Transform> place) where T : Object
    {
        if (original == null) throw new ArgumentException("the object to instantiate is null");
        if (original is InputActionAsset actions) return (T)(Object)actions.Copy();
        if (World.Now.ObjectCount > MostObjects) throw new UnityException($"the game has made over {MostObjects} objects");
        Dictionary<object, object> copies = new(ReferenceEqualityComparer.Instance);
        GameObject? top = original as GameObject ?? (original as Component)?.Owner;
        if (top is null) copies[original] = Serializer.Make(original.GetType());
        foreach (GameObject each in top?.Below(true) ?? []) CopyShell(each, top!, copies);
        foreach ((object from, object to) in copies.ToArray())
        {
            ((Object)to).Source = ((Object)from).Source;
            CopyFields(from, to, copies);
        }
        var made = (T)copies[original];
        made.name = original.name + "(Clone)";
        (made as ScriptableObject)?.Wake();
        if (top is null) return made;
        var root = (GameObject)copies[top];
        root.transform.Changed();
        place(root.transform, top.transform);
        World.Now.Stage.NoteSpawned(root);
        root.Enter();
        return made;
    }

    public static object? Copy(object? value, Type type, Dictionary<object, object> copies)
    {
        if (value is null || SerializedField.IsScalar(type)) return value;
        if (copies.TryGetValue(value, out object? known)) return known;
        if (value is Object) return value;
        if (value is IList list && SerializedField.ItemType(type) is { } itemType)
        {
            IList items = Serializer.ListOf(type, list.Count);
            for (int i = 0; i < list.Count; i++) items[i] = Copy(list[i], itemType, copies);
            return items;
        }
        object made = Serializer.Make(value.GetType());
        if (!type.IsValueType) copies[value] = made;
        CopyFields(value, made, copies);
        return made;
    }

    private static void CopyShell(GameObject from, GameObject top, Dictionary<object, object> copies)
    {
        var to = new GameObject((Transform)Serializer.Make(from.transform.GetType()))
        {
            name = from.name,
            tag = from.tag,
            layer = from.layer,
            activeSelf = from.activeSelf,
            IsModel = from.IsModel,
        };
        (copies[from], copies[from.transform]) = (to, to.transform);
        if (!ReferenceEquals(from, top)) to.transform.SetParent((Transform)copies[from.transform.parent!], false);
        foreach (Component each in from.Components.Skip(1))
        {
            var made = (Component)(copies[each] = Serializer.Make(each.GetType()));
            if (made is Missing missing) missing.Kind = ((Missing)each).Kind;
            to.Attach(made);
        }
    }

    private static void CopyFields(object from, object to, Dictionary<object, object> copies)
    {
        foreach (SerializedField each in SerializedField.Of(from.GetType()))
            each.Field.SetValue(to, Copy(each.Field.GetValue(from), each.Field.FieldType, copies));
        if (to is ISerializationCallbackReceiver receiver) World.Now.Scripts.Run(to as Object, receiver.OnAfterDeserialize);
    }
}
