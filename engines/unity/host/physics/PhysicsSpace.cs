using System;
using System.Collections.Generic;
using UnityEngine;

namespace Feelbench;

/// <summary>Where a query or a move met a collider. The distance is how far a cast went, or else the gap.</summary>
internal readonly record struct Meeting(Solid Solid, Vector3 Point, Vector3 Normal, float Distance, bool Inside, Solid? Own = null);

/// <summary>Unity's two physics, which never meet.</summary>
internal sealed class PhysicsSpaces(World world) : IDisposable
{
    public PhysicsSpace Flat { get; } = new(world.ReadSettings<PhysicsSettings2D>("Physics2DSettings"), true);
    public PhysicsSpace Deep { get; } = new(world.ReadSettings<PhysicsSettings3D>("DynamicsManager"), false);

    /// <summary>Has the colliders of an object and its descendants find their body again.</summary>
    public void RefreshBelow(GameObject top)
    {
        foreach (GameObject each in top.Below(true))
        {
            for (int i = 0; i < each.Followers?.Count; i++) each.Followers[i].Refresh();
        }
    }

    public void Dispose()
    {
        Native.fb_scene_free(Flat.Handle);
        Native.fb_scene_free(Deep.Handle);
    }
}

/// <summary>The colliders and bodies of 2D or of 3D.</summary>
internal sealed unsafe class PhysicsSpace(PhysicsSettings settings, bool isFlat)
{
    private readonly List<Solid> solids = [];
    private readonly List<Meeting> found = [];

    public nint Handle { get; } = Native.fb_scene_new(isFlat ? 2 : 3);
    public bool IsFlat => isFlat;
    public PhysicsSettings Settings => settings;
    public int[] Matrix { get; } = settings.Matrix;
    public List<Body> Bodies { get; } = [];
    public List<Solid> Characters { get; } = [];
    public List<IFollowsTransform> Stale { get; } = [];
    public Contacts Contacts { get; } = new(isFlat);

    public Vector3 Flatten(Vector3 point) => isFlat ? (Vector2)point : point;

    public int Add(Solid solid)
    {
        solids.Add(solid);
        if (solid.Component is CharacterController) Characters.Add(solid);
        return Native.Checked(Native.fb_collider_new(Handle));
    }

    public Body? BodyOf(Component collider)
    {
        for (Transform? at = collider.transform; at is not null && collider is not CharacterController; at = at.parent)
        {
            foreach (Component each in at.Owner!.Components)
            {
                if (each is IRigidbody { Body: var body } && body.Space == this && each.IsActive) return body;
            }
        }
        return null;
    }

    public void SyncForQuery()
    {
        if (Stale.Count > 0 && settings.m_AutoSyncTransforms) Sync();
    }

    /// <summary>Takes up what scripts have done to transforms: the bodies first, as colliders go by them.</summary>
    public void Sync()
    {
        for (int i = 0; i < Stale.Count; i++) (Stale[i] as Body)?.Refresh();
        for (int i = 0; i < Stale.Count; i++) (Stale[i] as Solid)?.Refresh();
        Stale.Clear();
    }

    public void Ignore(Solid a, Solid b, bool ignored)
    {
        if (a.Id >= 0 && b.Id >= 0) Native.Checked(Native.fb_collider_ignore(Handle, a.Id, b.Id, ignored ? 1 : 0));
    }

    public void IgnoreLayers(int a, int b, bool ignored)
    {
        foreach ((int own, int other) in new[] { (a, b), (b, a) }) Matrix[own] = ignored ? Matrix[own] & ~(1 << other) : Matrix[own] | 1 << other;
    }

    public void Step(double dt)
    {
        if (Bodies.Count + Characters.Count == 0) return;
        Sync();
        // Both engines look for contacts before they move anything.
        Contacts.Find(this);
        for (int i = 0; i < Bodies.Count; i++) Bodies[i].PlanStep((float)dt);
        for (int i = 0; i < Bodies.Count; i++) Bodies[i].StepIfDynamic(dt);
        for (int i = 0; i < Bodies.Count; i++) Bodies[i].FinishStep((float)dt);
        Sync();
        Contacts.Report();
    }

    /// <summary>A script's query. With no direction it asks what overlaps. The list is used again by the next.</summary>
    public List<Meeting> Ask(Shape shape, Vector3 origin, Vector3 direction, float range, int mask, bool hitsTriggers)
    {
        SyncForQuery();
        World.Now.Watcher?.NoteQuery(origin, direction, mask);
        Find(shape, origin, direction, range, mask);
        if (!hitsTriggers) found.RemoveAll(met => met.Solid.Collider.IsTrigger);
        return found;
    }

    public List<Meeting> Find(Shape shape, Vector3 origin, Vector3 direction, float range, int mask)
    {
        if (!(origin + direction).IsFinite || !(range >= 0)) return Read(0);
        Native.Vector* points = stackalloc Native.Vector[shape.Points.Length];
        for (int i = 0; i < shape.Points.Length; i++) points[i] = shape.Points[i];
        var sent = new Native.Shape { Points = points, Count = shape.Points.Length, Radius = shape.Radius };
        var query = new Native.Query { Shape = &sent, Origin = Flatten(origin), Direction = direction, Range = range, Mask = mask };
        return Read(Native.fb_query(Handle, &query));
    }

    /// <summary>Likewise with a collider's own shapes.</summary>
    public List<Meeting> Find(Solid own, Vector3 direction, float range, int mask)
    {
        var query = new Native.Query { Direction = direction, Range = range, Mask = mask, Own = own.Id };
        return Read(own.IsLive ? Native.fb_query(Handle, &query) : 0);
    }

    public List<Meeting> Read(int count)
    {
        found.Clear();
        if (Native.Checked(count) == 0) return found;
        foreach (Native.Meeting met in new ReadOnlySpan<Native.Meeting>(Native.fb_meetings(Handle), count))
            found.Add(new(solids[met.Collider], met.Point, met.Normal, (float)met.Distance, met.Inside != 0, met.Own < 0 ? null : solids[met.Own]));
        return found;
    }
}
