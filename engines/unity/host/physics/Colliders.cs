using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

public enum PhysicsMaterialCombine { Average, Minimum, Multiply, Maximum }

/// <summary>The compiler gives it and its enum the names that they had before Unity 6 as well.</summary>
public sealed class PhysicsMaterial : Object
{
    [FormerlySerializedAs("m_DynamicFriction")] public float dynamicFriction = 0.6f;
    [FormerlySerializedAs("m_StaticFriction")] public float staticFriction = 0.6f;
    [FormerlySerializedAs("m_Bounciness")] public float bounciness;
    [FormerlySerializedAs("m_FrictionCombine")] public PhysicsMaterialCombine frictionCombine;
    [FormerlySerializedAs("m_BounceCombine")] public PhysicsMaterialCombine bounceCombine;

    public PhysicsMaterial() { }
    public PhysicsMaterial(string name) => this.name = name;
}

public abstract class Collider : Component, ICollider
{
    [SerializeField] private bool m_Enabled = true;
    [SerializeField] private bool m_IsTrigger;
    [SerializeField] private PhysicsMaterial? m_Material;
    [SerializeField] private protected Vector3 m_Center;
    [FormerlySerializedAs("m_IncludeLayers")] public LayerMask includeLayers;
    [FormerlySerializedAs("m_ExcludeLayers")] public LayerMask excludeLayers;

    private protected Collider() => Solid = new(this, false);

    public bool enabled { get => m_Enabled; set => Set(ref m_Enabled, value); }
    public bool isTrigger { get => m_IsTrigger; set => Set(ref m_IsTrigger, value); }
    public PhysicsMaterial? sharedMaterial { get => m_Material; set => Set(ref m_Material, value); }
    public PhysicsMaterial? material { get => m_Material ??= new(); set => sharedMaterial = value; }
    public float contactOffset => Solid.Space.Settings.m_DefaultContactOffset;
    public Rigidbody? attachedRigidbody => IsDestroyed ? null : Solid.Space.BodyOf(this)?.Component as Rigidbody;
    public Bounds bounds => Solid.Bounds;

    internal Solid Solid { get; }

    /// <summary>Along its own axes.</summary>
    internal abstract Vector3 OwnSize { get; }
    private protected Vector3 Scale => transform.lossyScale.Absolute;
    private protected Vector3 Centre => transform.TransformVector(m_Center);

    Solid ICollider.Solid => Solid;
    bool ICollider.IsOn => m_Enabled && IsActive;
    bool ICollider.IsTrigger => m_IsTrigger;
    int ICollider.IncludedLayers => includeLayers;
    int ICollider.ExcludedLayers => excludeLayers;

    Surface ICollider.Surface => (m_Material ?? ((PhysicsSettings3D)Solid.Space.Settings).m_DefaultMaterial) is { } own
        ? new(own.dynamicFriction, own.bounciness, (int)own.frictionCombine, (int)own.bounceCombine)
        : new(0.6f, 0, 0, 0);

    public Vector3 ClosestPointOnBounds(Vector3 position) => bounds.ClosestPoint(position);

    public Vector3 ClosestPoint(Vector3 position) =>
        Solid.Space.Ask(Shape.Point, position, default, Vector3.Distance(position, bounds.center) + bounds.extents.magnitude, 1 << gameObject.layer, true)
            .Where(met => met.Solid == Solid && met.Distance > 0).Select(met => met.Point).FirstOrDefault(position);

    public bool Raycast(Ray ray, out RaycastHit hitInfo, float maxDistance) =>
        (hitInfo = Array.Find(Physics.RaycastAll(ray, maxDistance, 1 << gameObject.layer, QueryTriggerInteraction.Collide), hit => hit.collider == this)).collider is not null;

    void ICollider.AddShapes(List<Shape> shapes) => AddShapes(shapes);
    internal override void RefreshActivity() => Solid.Refresh();
    private protected abstract void AddShapes(List<Shape> shapes);

    private protected void Set<T>(ref T field, T value)
    {
        if (EqualityComparer<T>.Default.Equals(field, value)) return;
        field = value;
        Solid.Reshape();
    }
}

public sealed class BoxCollider : Collider
{
    [SerializeField] private Vector3 m_Size = Vector3.one;

    public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
    public Vector3 size { get => m_Size; set => Set(ref m_Size, value); }
    internal override Vector3 OwnSize => Vector3.Scale(m_Size, Scale);

    private protected override void AddShapes(List<Shape> shapes) => shapes.Add(Shape.Box(Centre, OwnSize / 2, transform.rotation));
}

public sealed class SphereCollider : Collider
{
    [SerializeField] private float m_Radius = 0.5f;

    public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
    public float radius { get => m_Radius; set => Set(ref m_Radius, value); }
    internal override Vector3 OwnSize => Vector3.one * (2 * m_Radius * Mathf.Max(Scale.x, Scale.y, Scale.z));

    private protected override void AddShapes(List<Shape> shapes) => shapes.Add(Shape.Ball(OwnSize.x / 2, Centre));
}

public sealed class CapsuleCollider : Collider
{
    [SerializeField] private float m_Radius = 0.5f;
    [SerializeField] private float m_Height = 1;
    [SerializeField] private int m_Direction = 1;

    public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
    public float radius { get => m_Radius; set => Set(ref m_Radius, value); }
    public float height { get => m_Height; set => Set(ref m_Height, value); }
    public int direction { get => m_Direction; set => Set(ref m_Direction, value); }

    internal override Vector3 OwnSize
    {
        get
        {
            Vector3 scale = Scale, size = Vector3.one * (2 * m_Radius * Math.Max(scale[(m_Direction + 1) % 3], scale[(m_Direction + 2) % 3]));
            size[m_Direction] = Math.Max(size.x, m_Height * scale[m_Direction]);
            return size;
        }
    }

    private protected override void AddShapes(List<Shape> shapes)
    {
        Vector3 axis = default, size = OwnSize;
        axis[m_Direction] = 1;
        shapes.Add(Shape.Capsule(Centre, transform.rotation * axis, size[(m_Direction + 1) % 3] / 2, size[m_Direction]));
    }
}

public sealed class MeshCollider : Collider
{
    [SerializeField] private Mesh? m_Mesh;
    [SerializeField] private bool m_Convex;

    public Mesh? sharedMesh { get => m_Mesh; set => Set(ref m_Mesh, value); }
    public bool convex { get => m_Convex; set => Set(ref m_Convex, value); }
    internal override Vector3 OwnSize => bounds.size;

    private protected override void AddShapes(List<Shape> shapes)
    {
        if (m_Mesh is null) return;
        if (m_Mesh.Unreadable is { } cause) World.Now.Stage.NoteUnreadable(this, cause);
        Matrix4x4 matrix = transform.localToWorldMatrix;
        Vector3[] points = Array.ConvertAll(m_Mesh.vertices, matrix.MultiplyVector);
        if (points.Length == 0) return;
        Vector3[] corners = Array.ConvertAll(m_Mesh.triangles, index => points[index]);
        if (matrix.determinant < 0) Array.Reverse(corners);
        bool isFlat = Enumerable.Range(0, 3).Any(axis => m_Mesh.vertices.All(vertex => vertex[axis] == m_Mesh.vertices[0][axis]));
        shapes.Add(m_Convex && !isFlat ? new([.. points.Distinct()]) : new(corners, 0, Native.ShapeKind.Mesh));
    }
}

public sealed class TerrainCollider : Collider
{
    internal override Vector3 OwnSize => default;

    private protected override void AddShapes(List<Shape> shapes) => World.Now.Stage.NoteUnreadable(this, "Unity saves a terrain's heights in binary");
}
