using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.UI;

namespace Feelbench;

/// <summary>Which objects a file makes, and of which classes. It is worked out once, and used for every run.</summary>
internal sealed class Blueprint
{
    /// <summary>A package's script is known only by its GUID, which its fields give away.</summary>
    private static readonly (string Field, Type Type)[] Telltales =
    [
        ("m_NotificationBehavior", typeof(PlayerInput)), ("m_ActionId", typeof(InputActionReference)), ("m_FontData", typeof(Text)),
        ("m_fontAsset", typeof(TMPro.TextMeshProUGUI)), ("m_FillAmount", typeof(Image)), ("m_OnClick", typeof(Button)),
        ("m_FillRect", typeof(Slider)), ("m_IsOn", typeof(Toggle)),
    ];

    private readonly Project project;
    private readonly GameCode code;

    public Blueprint(Project project, GameCode code, Dictionary<long, Document> documents)
    {
        (this.project, this.code) = (project, code);
        ILookup<long, Document> byOwner = documents.Values.ToLookup(each => each.Node["m_GameObject"].Id);
        ILookup<long, Document> byFather = documents.Values.Where(Prefabs.IsTransform).ToLookup(each => each.Node["m_Father"].Id);
        void Add(Document transform, long father, int depth)
        {
            if (!documents.TryGetValue(transform.Node["m_GameObject"].Id, out Document? owner)) return;
            if (depth > 500) throw new Refusal(owner.Place, "objects are nested past the limit of 500");
            IEnumerable<Document> components = InOrder(byOwner[owner.Id].Where(each => !Prefabs.IsTransform(each)), owner.Node["m_Component"]);
            Objects.Add(new(owner, transform, father, [.. components.Select(each => (each, TypeOf(each) is { } type && type.IsAssignableTo(typeof(Component)) ? type : typeof(Missing)))]));
            foreach (Document child in InOrder(byFather[transform.Id], transform.Node["m_Children"])) Add(child, transform.Id, depth + 1);
        }
        Node roots = documents.Values.FirstOrDefault(each => each.Type == "SceneRoots")?.Node["m_Roots"] ?? Node.Nothing;
        foreach (Document root in InOrder(byFather[0].OrderBy(each => each.Node["m_RootOrder"].Int), roots)) Add(root, 0, 0);
        Assets = [.. from each in byOwner[0] let type = TypeOf(each) where type is not null && type != typeof(GameObject) && !type.IsAssignableTo(typeof(Component)) select (each, type)];
    }

    /// <summary>Each comes after its parent.</summary>
    public List<Entry> Objects { get; } = [];
    public List<(Document Saved, Type Type)> Assets { get; }

    /// <summary>Those that `listed` names in its order, and then those that an instance has added.</summary>
    private static IEnumerable<Document> InOrder(IEnumerable<Document> documents, Node listed)
    {
        Dictionary<long, int> ranks = [];
        foreach (Node item in listed.Items) ranks.TryAdd(item.IsReference ? item.Id : item.Members.Values.FirstOrDefault()?.Id ?? 0, ranks.Count);
        return documents.OrderBy(each => ranks.GetValueOrDefault(each.Id, int.MaxValue));
    }

    private Type? TypeOf(Document saved)
    {
        if (saved.Type != "MonoBehaviour")
        {
            string name = saved.Type == "PhysicMaterial" ? nameof(PhysicsMaterial) : saved.Type;
            Type? own = typeof(Blueprint).Assembly.GetType("UnityEngine." + name) ?? typeof(Blueprint).Assembly.GetType("UnityEngine.Tilemaps." + name);
            return own is { IsAbstract: false } && own.IsAssignableTo(typeof(UnityEngine.Object)) ? own : code.Assembly.GetType(name) is { } stub && Missing.IsStub(stub) ? stub : null;
        }
        if (project.PathOf(saved.Node["m_Script"].Guid, true) is { } script) return code.ClassOf(script);
        Type? told = Array.Find(Telltales, each => saved.Node.Has(each.Field)).Type;
        return told == typeof(TMPro.TextMeshProUGUI) && saved.Node.Has("m_renderer") ? typeof(TMPro.TextMeshPro) : told;
    }

    public sealed record Entry(Document Saved, Document Transform, long Father, (Document Saved, Type Type)[] Components);
}
