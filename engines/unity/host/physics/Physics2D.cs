using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

public struct RaycastHit2D
{
    internal RaycastHit2D(Meeting met, Vector2 from, Vector2 direction, float range)
    {
        (collider, point, normal, distance) = ((Collider2D)met.Solid.Component, met.Point, met.Normal, met.Distance);
        (centroid, fraction) = (from + direction * distance, range > 0 ? distance / Math.Min(range, 1e5f) : 0);
    }

    public Collider2D? collider { get; }
    public Vector2 point { get; set; }
    public Vector2 normal { get; set; }
    public Vector2 centroid { get; set; }
    public float distance { get; set; }
    public float fraction { get; set; }
    public readonly Rigidbody2D? rigidbody => collider?.attachedRigidbody;
    public readonly Transform? transform => rigidbody?.transform ?? collider?.transform;

    public static implicit operator bool(RaycastHit2D hit) => hit.collider != null;
}

public readonly struct ColliderDistance2D
{
    private readonly Meeting met;

    internal ColliderDistance2D(Meeting met) => this.met = met;

    public bool isValid => met.Solid is not null;
    public bool isOverlapped => distance < 0;
    public float distance => met.Distance;
    public Vector2 pointA => met.Point + met.Normal * distance;
    public Vector2 pointB => met.Point;

    /// <summary>From the second collider's point to the first's while they overlap.</summary>
    public Vector2 normal => -met.Normal;
}

[Serializable]
public struct ContactFilter2D
{
    [FormerlySerializedAs("m_UseTriggers")] public bool useTriggers;
    public bool useLayerMask, useDepth, useNormalAngle, useOutsideNormalAngle;
    public LayerMask layerMask;
    public float minDepth, maxDepth, minNormalAngle, maxNormalAngle;

    public static ContactFilter2D noFilter => new() { useTriggers = true };
    internal readonly int Mask => useLayerMask ? layerMask : Physics2D.AllLayers;

    public ContactFilter2D NoFilter() => this = noFilter;
    public void SetLayerMask(LayerMask layerMask) => (this.layerMask, useLayerMask) = (layerMask, true);
    public void ClearLayerMask() => useLayerMask = false;
    public void SetDepth(float minDepth, float maxDepth) => (this.minDepth, this.maxDepth, useDepth) = (minDepth, maxDepth, true);
    public void SetNormalAngle(float minNormalAngle, float maxNormalAngle) => (this.minNormalAngle, this.maxNormalAngle, useNormalAngle) = (minNormalAngle, maxNormalAngle, true);
    public void ClearNormalAngle() => useNormalAngle = false;

    /// <summary>A zero normal passes any angle.</summary>
    internal readonly bool Accepts(Solid solid, Vector2 normal)
    {
        if ((Mask >> solid.Owner.layer & 1) == 0 || (solid.Collider.IsTrigger && !useTriggers)) return false;
        if (useDepth && solid.Owner.transform.position.z is var depth && (depth < minDepth || depth > maxDepth)) return false;
        if (!useNormalAngle || normal == default) return true;
        float angle = Mathf.Repeat(Mathf.Atan2(normal.y, normal.x) * Mathf.Rad2Deg - minNormalAngle + 1e-3f, 360);
        return angle <= maxNormalAngle - minNormalAngle + 2e-3f != useOutsideNormalAngle;
    }
}

public static class Physics2D
{
    public const int IgnoreRaycastLayer = 4;
    public const int DefaultRaycastLayers = ~IgnoreRaycastLayer;
    public const int AllLayers = -1;

    private const float Far = Mathf.Infinity;
    private const int Usual = DefaultRaycastLayers;

    public static bool queriesHitTriggers { get => Settings.m_QueriesHitTriggers; set => Settings.m_QueriesHitTriggers = value; }
    public static bool queriesStartInColliders { get => Settings.m_QueriesStartInColliders; set => Settings.m_QueriesStartInColliders = value; }
    public static bool autoSyncTransforms { get => Settings.m_AutoSyncTransforms; set => Settings.m_AutoSyncTransforms = value; }
    public static float defaultContactOffset => Settings.m_DefaultContactOffset;

    public static Vector2 gravity
    {
        get => Settings.m_Gravity;
        set
        {
            World.Now.NoteMoved(World.Now.Player);
            Settings.m_Gravity = value;
        }
    }

    private static PhysicsSpace Space => World.Now.Physics.Flat;
    private static PhysicsSettings2D Settings => (PhysicsSettings2D)Space.Settings;

    public static void SyncTransforms() => Space.Sync();
    public static void Simulate(float deltaTime) => Space.Step(deltaTime);
    public static void IgnoreCollision(Collider2D collider1, Collider2D collider2, bool ignore = true) => Space.Ignore(collider1.Solid, collider2.Solid, ignore);
    public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore = true) => Space.IgnoreLayers(layer1, layer2, ignore);
    public static bool GetIgnoreLayerCollision(int layer1, int layer2) => (Space.Matrix[layer1] >> layer2 & 1) == 0;
    public static int GetLayerCollisionMask(int layer) => Space.Matrix[layer];
    public static bool IsTouching(Collider2D collider1, Collider2D collider2) => collider1.IsTouching(collider2);
    public static bool IsTouchingLayers(Collider2D collider, int layerMask = AllLayers) => collider.IsTouchingLayers(layerMask);
    public static ColliderDistance2D Distance(Collider2D colliderA, Collider2D colliderB) => colliderA.Distance(colliderB);
    public static int OverlapCollider(Collider2D collider, ContactFilter2D contactFilter, IList<Collider2D> results) => collider.Overlap(contactFilter, results);

    public static RaycastHit2D Raycast(Vector2 origin, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Point, origin, direction, distance, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static RaycastHit2D[] RaycastAll(Vector2 origin, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Point, origin, direction, distance, Filter(layerMask, minDepth, maxDepth));

    public static int RaycastNonAlloc(Vector2 origin, Vector2 direction, RaycastHit2D[] results, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Cast(Shape.Point, origin, direction, distance, Filter(layerMask, minDepth, maxDepth)));

    public static int Raycast(Vector2 origin, Vector2 direction, ContactFilter2D contactFilter, IList<RaycastHit2D> results, float distance = Far) =>
        Results.Fill(results, Cast(Shape.Point, origin, direction, distance, contactFilter));

    public static RaycastHit2D CircleCast(Vector2 origin, float radius, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Ball(radius), origin, direction, distance, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static RaycastHit2D[] CircleCastAll(Vector2 origin, float radius, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Ball(radius), origin, direction, distance, Filter(layerMask, minDepth, maxDepth));

    public static int CircleCastNonAlloc(Vector2 origin, float radius, Vector2 direction, RaycastHit2D[] results, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Cast(Shape.Ball(radius), origin, direction, distance, Filter(layerMask, minDepth, maxDepth)));

    public static int CircleCast(Vector2 origin, float radius, Vector2 direction, ContactFilter2D contactFilter, IList<RaycastHit2D> results, float distance = Far) =>
        Results.Fill(results, Cast(Shape.Ball(radius), origin, direction, distance, contactFilter));

    public static RaycastHit2D BoxCast(Vector2 origin, Vector2 size, float angle, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Rectangle(size, angle), origin, direction, distance, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static RaycastHit2D[] BoxCastAll(Vector2 origin, Vector2 size, float angle, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Rectangle(size, angle), origin, direction, distance, Filter(layerMask, minDepth, maxDepth));

    public static int BoxCastNonAlloc(Vector2 origin, Vector2 size, float angle, Vector2 direction, RaycastHit2D[] results, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Cast(Shape.Rectangle(size, angle), origin, direction, distance, Filter(layerMask, minDepth, maxDepth)));

    public static int BoxCast(Vector2 origin, Vector2 size, float angle, Vector2 direction, ContactFilter2D contactFilter, IList<RaycastHit2D> results, float distance = Far) =>
        Results.Fill(results, Cast(Shape.Rectangle(size, angle), origin, direction, distance, contactFilter));

    public static RaycastHit2D CapsuleCast(Vector2 origin, Vector2 size, CapsuleDirection2D capsuleDirection, float angle, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Capsule(size, capsuleDirection, angle), origin, direction, distance, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static RaycastHit2D[] CapsuleCastAll(Vector2 origin, Vector2 size, CapsuleDirection2D capsuleDirection, float angle, Vector2 direction, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Capsule(size, capsuleDirection, angle), origin, direction, distance, Filter(layerMask, minDepth, maxDepth));

    public static int CapsuleCastNonAlloc(Vector2 origin, Vector2 size, CapsuleDirection2D capsuleDirection, float angle, Vector2 direction, RaycastHit2D[] results, float distance = Far, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Cast(Capsule(size, capsuleDirection, angle), origin, direction, distance, Filter(layerMask, minDepth, maxDepth)));

    public static int CapsuleCast(Vector2 origin, Vector2 size, CapsuleDirection2D capsuleDirection, float angle, Vector2 direction, ContactFilter2D contactFilter, IList<RaycastHit2D> results, float distance = Far) =>
        Results.Fill(results, Cast(Capsule(size, capsuleDirection, angle), origin, direction, distance, contactFilter));

    public static RaycastHit2D Linecast(Vector2 start, Vector2 end, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Point, start, end - start, Vector2.Distance(start, end), Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static RaycastHit2D[] LinecastAll(Vector2 start, Vector2 end, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Cast(Shape.Point, start, end - start, Vector2.Distance(start, end), Filter(layerMask, minDepth, maxDepth));

    public static int LinecastNonAlloc(Vector2 start, Vector2 end, RaycastHit2D[] results, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Cast(Shape.Point, start, end - start, Vector2.Distance(start, end), Filter(layerMask, minDepth, maxDepth)));

    public static int Linecast(Vector2 start, Vector2 end, ContactFilter2D contactFilter, IList<RaycastHit2D> results) =>
        Results.Fill(results, Cast(Shape.Point, start, end - start, Vector2.Distance(start, end), contactFilter));

    public static Collider2D? OverlapPoint(Vector2 point, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Point, point, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static Collider2D[] OverlapPointAll(Vector2 point, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Point, point, Filter(layerMask, minDepth, maxDepth));

    public static int OverlapPointNonAlloc(Vector2 point, Collider2D[] results, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Overlap(Shape.Point, point, Filter(layerMask, minDepth, maxDepth)));

    public static int OverlapPoint(Vector2 point, ContactFilter2D contactFilter, IList<Collider2D> results) =>
        Results.Fill(results, Overlap(Shape.Point, point, contactFilter));

    public static Collider2D? OverlapCircle(Vector2 point, float radius, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Ball(radius), point, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static Collider2D[] OverlapCircleAll(Vector2 point, float radius, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Ball(radius), point, Filter(layerMask, minDepth, maxDepth));

    public static int OverlapCircleNonAlloc(Vector2 point, float radius, Collider2D[] results, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Overlap(Shape.Ball(radius), point, Filter(layerMask, minDepth, maxDepth)));

    public static int OverlapCircle(Vector2 point, float radius, ContactFilter2D contactFilter, IList<Collider2D> results) =>
        Results.Fill(results, Overlap(Shape.Ball(radius), point, contactFilter));

    public static Collider2D? OverlapBox(Vector2 point, Vector2 size, float angle, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Rectangle(size, angle), point, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static Collider2D[] OverlapBoxAll(Vector2 point, Vector2 size, float angle, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Rectangle(size, angle), point, Filter(layerMask, minDepth, maxDepth));

    public static int OverlapBoxNonAlloc(Vector2 point, Vector2 size, float angle, Collider2D[] results, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Overlap(Shape.Rectangle(size, angle), point, Filter(layerMask, minDepth, maxDepth)));

    public static int OverlapBox(Vector2 point, Vector2 size, float angle, ContactFilter2D contactFilter, IList<Collider2D> results) =>
        Results.Fill(results, Overlap(Shape.Rectangle(size, angle), point, contactFilter));

    public static Collider2D? OverlapCapsule(Vector2 point, Vector2 size, CapsuleDirection2D direction, float angle, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Capsule(size, direction, angle), point, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static Collider2D[] OverlapCapsuleAll(Vector2 point, Vector2 size, CapsuleDirection2D direction, float angle, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Capsule(size, direction, angle), point, Filter(layerMask, minDepth, maxDepth));

    public static int OverlapCapsuleNonAlloc(Vector2 point, Vector2 size, CapsuleDirection2D direction, float angle, Collider2D[] results, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Overlap(Capsule(size, direction, angle), point, Filter(layerMask, minDepth, maxDepth)));

    public static int OverlapCapsule(Vector2 point, Vector2 size, CapsuleDirection2D direction, float angle, ContactFilter2D contactFilter, IList<Collider2D> results) =>
        Results.Fill(results, Overlap(Capsule(size, direction, angle), point, contactFilter));

    public static Collider2D? OverlapArea(Vector2 pointA, Vector2 pointB, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Rectangle(pointB - pointA, 0), (pointA + pointB) / 2, Filter(layerMask, minDepth, maxDepth)).FirstOrDefault();

    public static Collider2D[] OverlapAreaAll(Vector2 pointA, Vector2 pointB, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Overlap(Shape.Rectangle(pointB - pointA, 0), (pointA + pointB) / 2, Filter(layerMask, minDepth, maxDepth));

    public static int OverlapAreaNonAlloc(Vector2 pointA, Vector2 pointB, Collider2D[] results, int layerMask = Usual, float minDepth = -Far, float maxDepth = Far) =>
        Results.Fill(results, Overlap(Shape.Rectangle(pointB - pointA, 0), (pointA + pointB) / 2, Filter(layerMask, minDepth, maxDepth)));

    public static int OverlapArea(Vector2 pointA, Vector2 pointB, ContactFilter2D contactFilter, IList<Collider2D> results) =>
        Results.Fill(results, Overlap(Shape.Rectangle(pointB - pointA, 0), (pointA + pointB) / 2, contactFilter));

    /// <summary>Unlike `normalized`, it keeps the direction of a very short vector.</summary>
    internal static Vector2 Unit(Vector2 direction) => direction.magnitude is var length and > 0 ? direction / length : default;

    private static Shape Capsule(Vector2 size, CapsuleDirection2D direction, float degrees) =>
        Shape.Capsule2D(default, size, direction, Quaternion.AngleAxis(degrees, Vector3.forward));

    private static ContactFilter2D Filter(int mask, float minDepth, float maxDepth) => new()
    {
        useTriggers = queriesHitTriggers,
        useLayerMask = true,
        layerMask = mask,
        useDepth = minDepth > -Far || maxDepth < Far,
        minDepth = minDepth,
        maxDepth = maxDepth,
    };

    /// <summary>What it starts in is met at once, facing the cast. A negative distance casts backwards.</summary>
    private static RaycastHit2D[] Cast(Shape shape, Vector2 origin, Vector2 direction, float range, ContactFilter2D filter)
    {
        (direction, range) = (Unit(direction) * Mathf.Sign(range), Math.Abs(range));
        List<Meeting> found = Space.Ask(shape, origin, direction, direction == default ? 0 : range, filter.Mask, true);
        List<RaycastHit2D> hits = [];
        foreach (Meeting met in found)
        {
            bool inside = met.Inside || direction == default;
            Meeting seen = inside ? met with { Point = shape.Points.Length == 1 && shape.Radius == 0 ? origin : met.Point, Normal = -direction, Distance = 0 } : met;
            if ((!inside || queriesStartInColliders) && filter.Accepts(met.Solid, seen.Normal)) hits.Add(new(seen, origin, direction, range));
        }
        return [.. hits];
    }

    private static Collider2D[] Overlap(Shape shape, Vector2 origin, ContactFilter2D filter)
    {
        List<Collider2D> colliders = [];
        foreach (Meeting met in Space.Ask(shape, origin, default, 0, filter.Mask, true))
        {
            if (filter.Accepts(met.Solid, default)) colliders.Add((Collider2D)met.Solid.Component);
        }
        return [.. colliders];
    }
}
