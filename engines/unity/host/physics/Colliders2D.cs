using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

public enum CapsuleDirection2D { Vertical, Horizontal }

public sealed class PhysicsMaterial2D : Object
{
    /// <summary>In the numbers of the C functions.</summary>
    private const int Maximum = 3, GeometricMean = 4;

    public float friction = 0.4f;
    public float bounciness;

    // Unity 6 counts average, mean, multiply, minimum, maximum.
    [SerializeField] private int m_FrictionCombine = 1;
    [SerializeField] private int m_BounceCombine = 4;

    public PhysicsMaterial2D() { }
    public PhysicsMaterial2D(string name) => this.name = name;

    internal static Surface Usual => new(0.4f, 0, GeometricMean, Maximum);
    internal Surface Surface => new(friction, bounciness, Rule(m_FrictionCombine), Rule(m_BounceCombine));

    private static int Rule(int saved) => saved switch { 1 => GeometricMean, 3 => 1, 4 => Maximum, _ => saved };
}

public sealed class PlatformEffector2D : Behaviour
{
    [FormerlySerializedAs("m_UseOneWay")] public bool useOneWay = true;
    [FormerlySerializedAs("m_SurfaceArc")] public float surfaceArc = 180;
    [SerializeField] private float m_RotationalOffset;

    public float rotationalOffset
    {
        get => m_RotationalOffset;
        set
        {
            m_RotationalOffset = value;
            RefreshActivity();
        }
    }

    internal override void RefreshActivity() => Owner?.Followers?.ForEach(each => each.Refresh());
}

public abstract class Collider2D : Behaviour, ICollider
{
    [SerializeField] private bool m_IsTrigger;
    [SerializeField] private Vector2 m_Offset;
    [SerializeField] private PhysicsMaterial2D? m_Material;
    [FormerlySerializedAs("m_UsedByEffector")] public bool usedByEffector;
    [FormerlySerializedAs("m_UsedByComposite"), FormerlySerializedAs("m_CompositeOperation")] public bool usedByComposite;
    [FormerlySerializedAs("m_IncludeLayers")] public LayerMask includeLayers;
    [FormerlySerializedAs("m_ExcludeLayers")] public LayerMask excludeLayers;

    private protected Collider2D() => Solid = new(this, true);

    public bool isTrigger { get => m_IsTrigger; set => Set(ref m_IsTrigger, value); }
    public Vector2 offset { get => m_Offset; set => Set(ref m_Offset, value); }
    public PhysicsMaterial2D? sharedMaterial { get => m_Material; set => Set(ref m_Material, value); }
    public float friction => ((ICollider)this).Surface.Friction;
    public float bounciness => ((ICollider)this).Surface.Bounciness;
    public Rigidbody2D? attachedRigidbody => IsDestroyed ? null : Solid.Space.BodyOf(this)?.Component as Rigidbody2D;
    public Bounds bounds => Solid.Bounds;

    internal Solid Solid { get; }
    internal bool IsOneWay => Platform is not null;

    /// <summary>Games turn a platform's effector over to let the player drop through.</summary>
    internal bool IsOpen => Platform is { } platform && Mathf.Cos(platform.rotationalOffset * Mathf.Deg2Rad) < 0;
    internal ContactFilter2D OwnFilter => new() { useTriggers = Physics2D.queriesHitTriggers, useLayerMask = true, layerMask = Solid.Mask };
    private PlatformEffector2D? Platform => usedByEffector && !IsDestroyed && GetComponent<PlatformEffector2D>() is { enabled: true, useOneWay: true } found ? found : null;

    Solid ICollider.Solid => Solid;
    bool ICollider.IsOn => isActiveAndEnabled && !(usedByComposite && GetComponentInParent<CompositeCollider2D>() is { pathCount: > 0 });
    bool ICollider.IsTrigger => m_IsTrigger;
    int ICollider.IncludedLayers => includeLayers;
    int ICollider.ExcludedLayers => excludeLayers;

    Surface ICollider.Surface =>
        (m_Material ?? (Solid.Body?.Component as Rigidbody2D)?.sharedMaterial ?? ((PhysicsSettings2D)Solid.Space.Settings).m_DefaultMaterial)?.Surface ?? PhysicsMaterial2D.Usual;

    public bool IsTouching(Collider2D collider) => Touching().Any(each => each.Other == collider.Solid);
    public bool IsTouching(ContactFilter2D contactFilter) => Touching(contactFilter).Any();
    public bool IsTouching(Collider2D collider, ContactFilter2D contactFilter) => Touching(contactFilter).Any(each => each.Other == collider.Solid);
    public bool IsTouchingLayers(int layerMask = Physics2D.AllLayers) => IsTouching(new ContactFilter2D { useTriggers = true, useLayerMask = true, layerMask = layerMask });
    public int GetContacts(IList<ContactPoint2D> contacts) => GetContacts(default, contacts);
    public int GetContacts(ContactFilter2D contactFilter, IList<ContactPoint2D> contacts) => Results.Fill(contacts, Points(contactFilter));
    public int GetContacts(IList<Collider2D> colliders) => Results.Fill(colliders, Touching().Select(each => (Collider2D)each.Other.Component));
    public int Overlap(ContactFilter2D contactFilter, IList<Collider2D> results) => Results.Fill(results, Overlapping(contactFilter));
    public int OverlapCollider(ContactFilter2D contactFilter, IList<Collider2D> results) => Overlap(contactFilter, results);
    public bool OverlapPoint(Vector2 point) => Solid.Space.Ask(Shape.Point, point, default, 0, 1 << gameObject.layer, true).Exists(met => met.Solid == Solid);

    public int Cast(Vector2 direction, IList<RaycastHit2D> results, float distance = Mathf.Infinity, bool ignoreSiblingColliders = true) =>
        Cast(direction, OwnFilter, results, distance);

    public int Cast(Vector2 direction, ContactFilter2D contactFilter, IList<RaycastHit2D> results, float distance = Mathf.Infinity, bool ignoreSiblingColliders = true) =>
        Results.Fill(results, Hits(direction, contactFilter, distance));

    public int Raycast(Vector2 direction, IList<RaycastHit2D> results, float distance = Mathf.Infinity, int layerMask = Physics2D.AllLayers) =>
        Results.Fill(results, Physics2D.RaycastAll(transform.position, direction, distance, layerMask).Where(hit => hit.collider != this));

    public Vector2 ClosestPoint(Vector2 position) =>
        Solid.Space.Ask(Shape.Point, position, default, Vector2.Distance(position, bounds.center) + bounds.extents.magnitude, 1 << gameObject.layer, true)
            .Where(met => met.Solid == Solid && met.Distance > 0).Select(met => met.Point).FirstOrDefault(position);

    public ColliderDistance2D Distance(Collider2D collider)
    {
        float reach = Vector2.Distance(bounds.center, collider.bounds.center) + collider.bounds.extents.magnitude;
        return new(Solid.Space.Find(Solid, default, reach, 1 << collider.gameObject.layer).Find(each => each.Solid == collider.Solid));
    }

    internal IEnumerable<ContactPoint2D> Points(ContactFilter2D filter) => Touching(filter).Where(each => !each.IsTrigger).Select(each => new ContactPoint2D(each));
    internal Collider2D[] Overlapping(ContactFilter2D filter) => [.. Ask(default, 0, filter).Select(met => (Collider2D)met.Solid.Component)];

    internal RaycastHit2D[] Hits(Vector2 direction, ContactFilter2D filter, float distance)
    {
        (Vector2 from, Vector2 unit) = (bounds.center, Physics2D.Unit(direction));
        return unit == default ? [] : [.. Ask(unit, distance, filter).Select(met => new RaycastHit2D(met, from, unit, distance))];
    }

    void ICollider.AddShapes(List<Shape> shapes) => AddShapes(shapes);
    internal override void RefreshActivity() => Solid.Refresh();
    private protected abstract void AddShapes(List<Shape> shapes);
    private protected Vector2 Placed(Vector2 point) => transform.TransformVector(point + m_Offset);
    private protected Vector3[] Placed(IEnumerable<Vector2> points) => [.. points.Select(point => (Vector3)Placed(point))];

    private protected void Set<T>(ref T field, T value)
    {
        if (EqualityComparer<T>.Default.Equals(field, value)) return;
        field = value;
        Solid.Reshape();
    }

    private IEnumerable<Contact> Touching() => Solid.Space.Contacts.Of(Solid);

    private IEnumerable<Contact> Touching(ContactFilter2D filter)
    {
        World.Now.Watcher?.NoteQuery(bounds.min, default, filter.Mask);
        return Touching().Where(each => filter.Accepts(each.Other, each.IsTrigger ? default : each.Normal));
    }

    private IEnumerable<Meeting> Ask(Vector2 direction, float range, ContactFilter2D filter)
    {
        World.Now.Watcher?.NoteQuery(bounds.min, direction, filter.Mask);
        Solid.Space.SyncForQuery();
        return Solid.Space.Find(Solid, direction, range, filter.Mask).Where(met => filter.Accepts(met.Solid, direction == default ? default : met.Normal));
    }
}

public sealed class BoxCollider2D : Collider2D
{
    [SerializeField] private Vector2 m_Size = Vector2.one;
    [SerializeField] private float m_EdgeRadius;

    public Vector2 size { get => m_Size; set => Set(ref m_Size, value); }
    public float edgeRadius { get => m_EdgeRadius; set => Set(ref m_EdgeRadius, value); }

    private protected override void AddShapes(List<Shape> shapes) => shapes.Add(Shape.Rectangle(
        Placed(Vector2.zero), transform.TransformVector(m_Size.x / 2, 0, 0), transform.TransformVector(0, m_Size.y / 2, 0), m_EdgeRadius));
}

public sealed class CircleCollider2D : Collider2D
{
    [SerializeField] private float m_Radius = 0.5f;

    public float radius { get => m_Radius; set => Set(ref m_Radius, value); }

    private protected override void AddShapes(List<Shape> shapes) =>
        shapes.Add(Shape.Ball(m_Radius * Math.Max(transform.lossyScale.Absolute.x, transform.lossyScale.Absolute.y), Placed(Vector2.zero)));
}

public sealed class CapsuleCollider2D : Collider2D
{
    [SerializeField] private Vector2 m_Size = new(0.5f, 1);
    [SerializeField] private CapsuleDirection2D m_Direction;

    public Vector2 size { get => m_Size; set => Set(ref m_Size, value); }
    public CapsuleDirection2D direction { get => m_Direction; set => Set(ref m_Direction, value); }

    private protected override void AddShapes(List<Shape> shapes) =>
        shapes.Add(Shape.Capsule2D(Placed(Vector2.zero), m_Size * (Vector2)transform.lossyScale, m_Direction, transform.rotation));
}

public sealed class EdgeCollider2D : Collider2D
{
    [SerializeField] private Vector2[] m_Points = [new(-0.5f, 0), new(0.5f, 0)];
    [SerializeField] private float m_EdgeRadius;

    public Vector2[] points { get => [.. m_Points]; set => Set(ref m_Points, [.. value]); }
    public float edgeRadius { get => m_EdgeRadius; set => Set(ref m_EdgeRadius, value); }
    public int pointCount => m_Points.Length;

    public void SetPoints(List<Vector2> points) => this.points = [.. points];

    private protected override void AddShapes(List<Shape> shapes) => shapes.AddRange(Outline.Edges(Placed(m_Points), m_EdgeRadius));
}

public sealed class PolygonCollider2D : Collider2D
{
    [SerializeField] private Outline m_Points = new();

    public int pointCount => m_Points.m_Paths.Sum(path => path.Length);
    public Vector2[] points { get => GetPath(0); set => SetPath(0, value); }

    public int pathCount
    {
        get => m_Points.m_Paths.Count;
        set => Set(ref m_Points, new() { m_Paths = [.. Enumerable.Range(0, value).Select(i => m_Points.m_Paths.ElementAtOrDefault(i) ?? [])] });
    }

    public Vector2[] GetPath(int index) => [.. m_Points.m_Paths[index]];

    public void SetPath(int index, IList<Vector2> points)
    {
        pathCount = Math.Max(pathCount, index + 1);
        m_Points.m_Paths[index] = [.. points];
        Solid.Reshape();
    }

    /// <summary>A further path may be a hole, so then each is only its edges.</summary>
    private protected override void AddShapes(List<Shape> shapes) => shapes.AddRange(m_Points.m_Paths.Where(path => path.Length > 2).Select(path =>
        pathCount == 1 || Solid.Body is { Settings.IsDynamic: true }
            ? new Shape(Placed(path), 0, Native.ShapeKind.Polygon)
            : new Shape(Placed(path.Append(path[0])), 0, Native.ShapeKind.Chain)));
}

/// <summary>It has the outlines that the editor last saved for it.</summary>
public sealed class CompositeCollider2D : Collider2D
{
    [SerializeField] private Outline m_CompositePaths = new();
    [SerializeField] private float m_EdgeRadius;

    public int pathCount => m_CompositePaths.m_Paths.Count;

    private protected override void AddShapes(List<Shape> shapes)
    {
        // The outlines are saved with the scale already in them.
        foreach (Vector2[] path in m_CompositePaths.m_Paths.Where(path => path.Length > 1))
            shapes.AddRange(Outline.Edges([.. path.Append(path[0]).Select(point => transform.rotation * (point + offset))], m_EdgeRadius));
    }
}

[Serializable]
internal sealed class Outline
{
    public List<Vector2[]> m_Paths = [];

    public static IEnumerable<Shape> Edges(Vector3[] points, float radius) =>
        radius > 0 ? points.Zip(points.Skip(1), (from, to) => new Shape([from, to], radius)) : [new(points, 0, Native.ShapeKind.Chain)];
}
