using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using UnityEngine;
using UnityEngine.InputSystem;
using Object = UnityEngine.Object;

namespace Feelbench;

/// <summary>Makes a run's objects from scenes, and from the prefabs and assets that those refer to.</summary>
internal sealed class Assets(World world)
{
    private const string BuiltIn = "0000000000000000e000000000000000";
    private static readonly Dictionary<Document, Mesh> Meshes = [];

    private readonly Dictionary<string, Dictionary<long, Object>> loaded = [];
    private readonly Dictionary<(string, long), Object> inert = [];

    /// <summary>Its top objects, which are in no scene yet.</summary>
    public List<GameObject> Build(string file) =>
        [.. Build(file, []).Values.OfType<GameObject>().Where(each => each.transform.parent is null)];

    public Object? Main(string file, Type type)
    {
        string guid = world.Project.Meta(file)["guid"].Text;
        if (!IsLoaded(file) || !world.Project.IsText(file)) return Resolve(Node.Reference(1, guid), type == typeof(Object) ? typeof(TextAsset) : type);
        Object? main = Objects(file).Values.FirstOrDefault();
        return type.IsInstanceOfType(main) ? main : (main as GameObject)?.GetComponent(type);
    }

    /// <summary>An object of another file. Null if there is none of that type.</summary>
    public Object? Resolve(Node reference, Type type)
    {
        if (reference.Id == 0) return null;
        if (type.IsAssignableTo(typeof(IInert)) && !type.IsAssignableTo(typeof(Component))) return Inert(reference, type);
        if (reference.Guid == BuiltIn && type == typeof(Mesh)) return Mesh.BuiltIn(reference.Id);
        string? file = world.Project.PathOf(reference.Guid, Missing.IsStub(type));
        if (file is not null && type == typeof(TextAsset)) return new TextAsset(Encoding.UTF8.GetString(world.Project.Bytes(file)).TrimStart('\uFEFF'));
        if (file?.EndsWith(".inputactions", StringComparison.Ordinal) == true) return Actions(file, reference.Id, type);
        if (file is not null && IsLoaded(file) && (world.Project.IsText(file) || file.EndsWith(".prefab", StringComparison.Ordinal) || type.Assembly == world.Code.Assembly) && !Missing.IsStub(type))
            return Fitted(Objects(file).GetValueOrDefault(reference.Id), type);
        if (type == typeof(Mesh)) return Mesh.InModel(file ?? "a file that is missing");
        if (type == typeof(GameObject) || type == typeof(Transform)) return file is null ? null : Fitted(Objects(file).Values.First(), type);
        return Missing.IsStub(type) || type == typeof(Object) ? Inert(reference, type) : null;
    }

    private static bool IsLoaded(string file) => Path.GetExtension(file).ToLowerInvariant() is ".prefab" or ".asset" or ".physicmaterial" or ".physicsmaterial" or ".physicsmaterial2d";

    private static Object? Fitted(Object? found, Type type) =>
        found is null || type.IsInstanceOfType(found) ? found : (found as GameObject ?? (found as Component)?.Owner)?.GetComponent(type);

    private Object Inert(Node reference, Type type) =>
        inert.TryGetValue((reference.Guid, reference.Id), out Object? known) && type.IsInstanceOfType(known) ? known : inert[(reference.Guid, reference.Id)] = (Object)Serializer.Make(type);

    /// <summary>An action's id in its file is a hash of its name.</summary>
    private Object? Actions(string file, long id, Type type)
    {
        if (!inert.TryGetValue((file, 0), out Object? asset))
        {
            try
            {
                asset = inert[(file, 0)] = InputActionAsset.FromJson(Encoding.UTF8.GetString(world.Project.Bytes(file)));
            }
            catch (System.Text.Json.JsonException error)
            {
                throw new Refusal(new(file, (int)(error.LineNumber ?? -1) + 1), "this is not valid JSON");
            }
        }
        if (type != typeof(InputActionReference)) return type.IsInstanceOfType(asset) ? asset : null;
        bool HasId(string name) => Native.Hash(Encoding.UTF8.GetBytes($"Type:MonoBehaviour->{name}0")) == id;
        InputAction? action = ((InputActionAsset)asset).FirstOrDefault(each => HasId(each.ToString()) || HasId(each.m_Id) || HasId(each + "_"));
        return action is null ? null : InputActionReference.Create(action);
    }

    private Dictionary<long, Object> Objects(string file) => loaded.TryGetValue(file, out Dictionary<long, Object>? known) ? known : Build(file, loaded[file] = []);

    private Dictionary<long, Object> Build(string file, Dictionary<long, Object> made)
    {
        Blueprint blueprint = world.Code.BlueprintOf(file, IsLoaded(file) || file.EndsWith(".unity", StringComparison.Ordinal));
        List<(Object Target, Document Saved)> unfilled = [];
        foreach (Blueprint.Entry entry in blueprint.Objects)
        {
            Node saved = entry.Saved.Node;
            var owner = new GameObject(entry.Transform.Type == nameof(RectTransform) ? new RectTransform() : new Transform())
            {
                name = saved["m_Name"].Text,
                tag = saved.Has("m_TagString") ? saved["m_TagString"].Text : "Untagged",
                layer = saved["m_Layer"].Int & 31,
                activeSelf = !saved.Has("m_IsActive") || saved["m_IsActive"].Number != 0,
                IsModel = entry.Saved.IsModel,
                Source = entry.Saved,
            };
            (made[entry.Saved.Id], made[entry.Transform.Id]) = (owner, owner.transform);
            owner.transform.SetParent((Transform?)made.GetValueOrDefault(entry.Father), false);
            unfilled.Add((owner.transform, entry.Transform));
            foreach ((Document component, Type type) in entry.Components)
            {
                if (Make(type) is not Component added) continue;
                if (added is Missing missing && component.Type != "MonoBehaviour") missing.Kind = component.Type;
                owner.Attach(added);
                unfilled.Add((made[component.Id] = added, component));
            }
        }
        foreach ((Document saved, Type type) in blueprint.Assets)
        {
            if (type == typeof(Mesh)) made[saved.Id] = Meshes.TryGetValue(saved, out Mesh? mesh) ? mesh : Meshes[saved] = Mesh.Read(saved.Node);
            else if (Make(type) is { } asset) unfilled.Add((made[saved.Id] = asset, saved));
        }

        var serializer = new Serializer((reference, type) => reference.Guid == "" ? Fitted(made.GetValueOrDefault(reference.Id), type) : Resolve(reference, type));
        foreach ((Object target, Document saved) in unfilled)
        {
            if (target is not Component) target.name = saved.Node["m_Name"].Text;
            serializer.Fill(target, saved);
        }
        foreach (Transform top in made.Values.OfType<Transform>().Where(each => each.parent is null)) top.Changed();
        // The editor runs OnValidate on all that it loads, before Play and before a build.
        foreach ((Object target, _) in unfilled) world.Scripts.Validate(target);
        foreach ((Object target, _) in unfilled) (target as ScriptableObject)?.Wake();
        return made;
    }

    /// <summary>Null if a field's initializer throws.</summary>
    private Object? Make(Type type)
    {
        Object? made = null;
        world.Scripts.Run(null, () => made = (Object)Serializer.Make(type));
        return made;
    }
}
