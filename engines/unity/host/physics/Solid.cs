using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

internal interface IFollowsTransform
{
    /// <summary>Its transform has changed, which the physics learns at the next sync.</summary>
    void NoteMoved();

    /// <summary>Takes up its transform and its settings now.</summary>
    void Refresh();
}

internal readonly record struct Surface(float Friction, float Bounciness, int FrictionCombine, int BounceCombine);

/// <summary>What 2D and 3D colliders have in common.</summary>
internal interface ICollider
{
    Solid Solid { get; }
    bool IsOn { get; }
    bool IsTrigger { get; }
    Surface Surface { get; }
    int IncludedLayers { get; }
    int ExcludedLayers { get; }

    /// <summary>As they lie now, from the transform's position.</summary>
    void AddShapes(List<Shape> shapes);
}

/// <summary>A collider as the physics knows it.</summary>
internal sealed unsafe class Solid(Component component, bool isFlat) : IFollowsTransform
{
    private List<Shape> shapes = [];
    private Bounds localBounds;
    private (Vector3, Vector3, Vector3)? shapedFor;
    private bool isStale;
    private bool isListed;
    private Vector3 fromBody;
    private int group;

    public Component Component => component;
    public ICollider Collider => (ICollider)component;
    public GameObject Owner => component.Owner!;
    public PhysicsSpace Space { get; } = isFlat ? World.Now.Physics.Flat : World.Now.Physics.Deep;

    /// <summary>-1 until it is first switched on.</summary>
    public int Id { get; private set; } = -1;
    public bool IsLive { get; private set; }
    public Body? Body { get; private set; }
    public Vector3 Origin { get; private set; }
    public bool IsOneWay { get; private set; }
    public bool IsRound => shapes.Count > 0 && shapes[0].Points.Length <= 2;

    /// <summary>The layers that it collides with.</summary>
    public int Mask => (Space.Matrix[Owner.layer] | Collider.IncludedLayers | (Body?.Settings.IncludedLayers ?? 0)) &
        ~(Collider.ExcludedLayers | (Body?.Settings.ExcludedLayers ?? 0));

    public Bounds Bounds
    {
        get
        {
            Space.SyncForQuery();
            if (IsLive) return new(Origin + localBounds.center + (isFlat ? new Vector3(0, 0, component.transform.position.z) : default), localBounds.size);
            // One that an arena has put aside still has its size, by which scripts confine cameras and players.
            List<Shape> unused = [];
            if (Collider.IsOn && component is not MeshCollider) Collider.AddShapes(unused);
            Bounds local = Shape.BoundsOf(unused, isFlat);
            return new(component.transform.position + local.center, local.size);
        }
    }

    /// <summary>What is within a gap of it where its transform is, synced or not. The list is used again by the next query.</summary>
    public List<Meeting> Near(float within) => IsLive && shapes is [{ Kind: Native.ShapeKind.Convex or Native.ShapeKind.Polygon, Points.Length: <= 256 } first, ..]
        ? Space.Find(first, component.transform.position, default, within, -1)
        : [];

    public void NoteMoved()
    {
        if (isStale || !IsLive) return;
        isStale = true;
        Space.Stale.Add(this);
    }

    public void Reshape()
    {
        shapedFor = null;
        Refresh();
    }

    public void Refresh()
    {
        isStale = false;
        if (component.Owner is not { IsInScene: true }) return;
        if (!isListed) (Owner.Followers ??= []).Add(this);
        isListed = true;
        bool wasLive = IsLive;
        IsLive = Collider.IsOn && World.Now.Stage.Admits(Owner);
        Body? body = IsLive ? Space.BodyOf(component) : null;
        if (body is { Settings.IsSimulated: false }) (IsLive, body) = (false, null);
        if (body != Body)
        {
            Body?.Solids.Remove(this);
            body?.Solids.Add(this);
            Body = body;
        }
        if (IsLive)
        {
            if (Id < 0) Id = Space.Add(this);
            TakeShapes();
            Origin = Space.Flatten(component.transform.position);
            fromBody = Body is null ? default : Origin - Space.Flatten(Body.Transform.position);
            // A character controller passes through the colliders of its own object and its children.
            group = (isFlat ? null : ControllerAbove())?.GetInstanceID() ?? Body?.Id ?? 0;
            IsOneWay = component is Collider2D { IsOneWay: true };
        }
        if (IsLive || wasLive) Send();
    }

    /// <summary>Tells the physics its place and its settings. A body's collider is where the body is, drawn there or not.</summary>
    public void Send()
    {
        if (Body is not null) Origin = Body.Position + fromBody;
        Surface surface = Collider.Surface;
        var state = new Native.ColliderState
        {
            Origin = Origin,
            Velocity = Body is { Settings.IsDynamic: false } ? Body.StepVelocity : default(Vector3),
            Friction = surface.Friction,
            Bounciness = surface.Bounciness,
            FrictionCombine = surface.FrictionCombine,
            BounceCombine = surface.BounceCombine,
            Layer = IsLive && component is not Collider2D { IsOpen: true } ? 1 << Owner.layer : 0,
            Body = group,
            IsTrigger = Collider.IsTrigger ? 1 : 0,
            OneWay = IsOneWay ? 1 : 0,
        };
        Native.Checked(Native.fb_collider_set(Space.Handle, Id, &state));
    }

    private CharacterController? ControllerAbove()
    {
        for (Transform? at = component.transform; at is not null; at = at.parent)
        {
            if (at.GetComponent<CharacterController>() is { } found) return found;
        }
        return null;
    }

    private void TakeShapes()
    {
        Matrix4x4 matrix = component.transform.localToWorldMatrix;
        if (shapedFor is { } known && known.Equals((matrix.X, matrix.Y, matrix.Z))) return;
        shapedFor = (matrix.X, matrix.Y, matrix.Z);
        List<Shape> now = [];
        Collider.AddShapes(now);
        if (now.Count == shapes.Count && now.Zip(shapes).All(pair => pair.First.IsLike(pair.Second))) return;
        (shapes, localBounds) = (now, Shape.BoundsOf(now, isFlat));
        Native.Checked(Native.fb_collider_clear(Space.Handle, Id));
        foreach (Shape shape in now)
        {
            // An outline that crosses itself has no inside, but its edges still stop a body.
            if (!Add(shape) && !(shape.Kind == Native.ShapeKind.Polygon && Add(new([.. shape.Points, shape.Points[0]], 0, Native.ShapeKind.Chain))))
                World.Now.Stage.NoteUnreadable(component, Native.Error);
        }
    }

    private bool Add(Shape shape)
    {
        fixed (Native.Vector* points = System.Array.ConvertAll(shape.Points, point => (Native.Vector)Space.Flatten(point)))
        {
            var sent = new Native.Shape { Points = points, Count = shape.Points.Length, Kind = shape.Kind, Radius = shape.Radius };
            return Native.fb_collider_add(Space.Handle, Id, &sent) >= 0;
        }
    }
}
