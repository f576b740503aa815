using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Feelbench;

/// <summary>Puts the objects of a prefab, with their overrides, in the place of each instance of it.</summary>
internal sealed class Prefabs(Project project)
{
    private readonly Dictionary<string, Dictionary<long, Document>?> expanded = [];

    /// <summary>The instances whose prefab is not in the project.</summary>
    public HashSet<Place> Lost { get; } = [];

    public static bool IsTransform(Document document) => document.Type is "Transform" or "RectTransform";

    /// <summary>A model's objects are not in any text file. This is the least that Unity makes of one.</summary>
    public static Dictionary<long, Document> Model(string file, Place place, long root = 1, long transform = 2)
    {
        Dictionary<long, Document> all = [];
        AddModelPart(all, place, root, transform, Path.GetFileNameWithoutExtension(file), 0);
        all[3] = Part(3, "Animator", root, place);
        return all;
    }

    /// <summary>By their ids, in the order of the file.</summary>
    public Dictionary<long, Document> Expand(string file)
    {
        if (expanded.TryGetValue(file, out Dictionary<long, Document>? known)) return known ?? throw new Refusal(new(file), "this prefab contains itself");
        expanded[file] = null;
        Dictionary<long, Document> all = [];
        try
        {
            List<Document> saved = project.Documents(file);
            ILookup<long, Document> byInstance = saved.ToLookup(each => Either(each, "m_PrefabInstance", "m_PrefabInternal").Id);
            foreach (Document document in saved.Where(each => !each.IsStripped))
            {
                Document[] own = [.. byInstance[document.Id]];
                if (document.Type is not ("PrefabInstance" or "Prefab")) all[document.Id] = document;
                // Before Unity 2018.3 a prefab had such a document for itself, and a scene could hold a whole instance.
                else if (own.All(each => each.IsStripped)) AddInstance(all, document, own);
            }
        }
        finally
        {
            expanded.Remove(file);
        }
        return expanded[file] = all;
    }

    private static Node Either(Document document, string name, string oldName) => document.Node.Has(name) ? document.Node[name] : document.Node[oldName];
    private static long SourceId(Document stripped) => Either(stripped, "m_CorrespondingSourceObject", "m_PrefabParentObject").Id;

    private static Document Part(long id, string type, long owner, Place place) => new(id, type, Node.Mapping(new() { ["m_GameObject"] = Node.Reference(owner) }), place, 0) { IsModel = true };

    private static void AddModelPart(Dictionary<long, Document> all, Place place, long id, long transform, string name, long father)
    {
        all[id] = new(id, "GameObject", Node.Mapping(new() { ["m_Name"] = new() { Text = name } }), place, 0) { IsModel = true };
        all[transform] = Part(transform, "Transform", id, place);
        all[transform].Node.Members["m_Father"] = Node.Reference(father);
    }

    /// <summary>Tells a model's objects from what an instance says of them: it always names and places the root.</summary>
    private static Dictionary<long, Document> ModelFor(string file, Document instance, Document[] stripped)
    {
        List<Node> changes = instance.Node["m_Modification"]["m_Modifications"].Items;
        long MostChanged(string start, long otherwise) => changes.Where(each => each["propertyPath"].Text.StartsWith(start, StringComparison.Ordinal))
            .GroupBy(each => each["target"].Id).MaxBy(each => each.Count())?.Key ?? otherwise;
        long root = MostChanged("m_Name", stripped.Where(each => each.Type == "GameObject").Select(SourceId).FirstOrDefault(1));
        long transform = MostChanged("m_RootOrder", MostChanged("m_Local", 2));
        Dictionary<long, Document> all = Model(file, instance.Place, root, transform);
        long animator = MostChanged("m_Controller", MostChanged("m_ApplyRootMotion", stripped.Where(each => each.Type == "Animator").Select(SourceId).FirstOrDefault(3)));
        all.Remove(3);
        all[animator] = Part(animator, "Animator", root, instance.Place);
        foreach (Document part in stripped.Where(each => !all.ContainsKey(SourceId(each))))
        {
            long id = SourceId(part), other = ~id;
            if (part.Type == "GameObject") AddModelPart(all, instance.Place, id, other, "part", transform);
            else if (IsTransform(part)) AddModelPart(all, instance.Place, other, id, "part", transform);
            else all[id] = Part(id, part.Type, root, instance.Place);
        }
        return all;
    }

    private void AddInstance(Dictionary<long, Document> all, Document instance, Document[] stripped)
    {
        string guid = Either(instance, "m_SourcePrefab", "m_ParentPrefab").Guid;
        if (guid == "") return;
        string? source = project.PathOf(guid);
        if (source is null) Lost.Add(instance.Place);
        bool isPrefab = source?.EndsWith(".prefab", StringComparison.Ordinal) ?? false;
        Dictionary<long, Document> inner = isPrefab ? Expand(source!) : ModelFor(source ?? "Missing Prefab", instance, stripped);
        if (source is not null && !isPrefab && project.Meta(source)["ModelImporter"]["meshes"]["addColliders"].Int != 0)
        {
            inner[4] = Part(4, "MeshCollider", inner.Keys.First(), instance.Place);
            inner[4].Node.Members["m_Mesh"] = Node.Reference(4, guid);
        }

        // An object that the file refers to has the id of its stripped document. Unity gives the rest these.
        Dictionary<long, long> named = stripped.DistinctBy(SourceId).ToDictionary(SourceId, each => each.Id);
        long Renumber(long id) => named.TryGetValue(id, out long own) ? own : (instance.Id ^ id) & long.MaxValue;
        Dictionary<long, Document> copies = inner.ToDictionary(each => each.Key, each => each.Value.Renumbered(Renumber));

        Node changes = instance.Node["m_Modification"];
        foreach (Document top in copies.Values.Where(each => IsTransform(each) && each.Node["m_Father"].Id == 0))
            top.Node = top.Node.With(["m_Father"], changes["m_TransformParent"]);
        foreach (Node change in changes["m_Modifications"].Items.OrderBy(each => !each["propertyPath"].Text.EndsWith(".size", StringComparison.Ordinal)))
        {
            if (!copies.TryGetValue(change["target"].Id, out Document? target)) continue;
            Node given = change["value"], reference = change["objectReference"];
            Node value = reference.Id != 0 || given.Text == "" ? reference : new() { Text = given.Text, Place = given.Place, Begin = given.Begin, End = given.End, IsOverride = true };
            target.Node = target.Node.With(change["propertyPath"].Text.Split('.'), value);
        }
        foreach (Node removed in changes["m_RemovedComponents"].Items.Concat(changes["m_RemovedGameObjects"].Items)) copies.Remove(removed.Id);
        foreach (Document copy in copies.Values) all[copy.Id] = copy;
    }
}
