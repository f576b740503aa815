using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using Triggers = UnityEngine.QueryTriggerInteraction;

namespace UnityEngine;

public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

public struct RaycastHit
{
    internal RaycastHit(Meeting met) => (collider, point, normal, distance) = ((Collider)met.Solid.Component, met.Point, met.Normal, met.Distance);

    public Collider? collider { get; }
    public Vector3 point { get; set; }
    public Vector3 normal { get; set; }
    public float distance { get; set; }
    public readonly Rigidbody? rigidbody => collider?.attachedRigidbody;
    public readonly Transform? transform => rigidbody?.transform ?? collider?.transform;
}

public static class Physics
{
    public const int IgnoreRaycastLayer = 4;
    public const int DefaultRaycastLayers = ~IgnoreRaycastLayer;
    public const int AllLayers = -1;

    private const float Far = Mathf.Infinity;
    private const int Usual = DefaultRaycastLayers;

    public static bool queriesHitTriggers { get => Space.Settings.m_QueriesHitTriggers; set => Space.Settings.m_QueriesHitTriggers = value; }
    public static bool autoSyncTransforms { get => Space.Settings.m_AutoSyncTransforms; set => Space.Settings.m_AutoSyncTransforms = value; }
    public static float defaultContactOffset => Space.Settings.m_DefaultContactOffset;

    public static Vector3 gravity
    {
        get => Space.Settings.m_Gravity;
        set
        {
            World.Now.NoteMoved(World.Now.Player);
            Space.Settings.m_Gravity = value;
        }
    }

    private static PhysicsSpace Space => World.Now.Physics.Deep;

    public static void SyncTransforms() => Space.Sync();
    public static void Simulate(float step) => Space.Step(step);
    public static void IgnoreCollision(Collider collider1, Collider collider2, bool ignore = true) => Space.Ignore(collider1.Solid, collider2.Solid, ignore);
    public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore = true) => Space.IgnoreLayers(layer1, layer2, ignore);
    public static bool GetIgnoreLayerCollision(int layer1, int layer2) => (Space.Matrix[layer1] >> layer2 & 1) == 0;

    public static bool Raycast(Vector3 origin, Vector3 direction, out RaycastHit hitInfo, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        First(Cast(Shape.Point, origin, direction, maxDistance, layerMask, queryTriggerInteraction), out hitInfo);

    public static bool Raycast(Vector3 origin, Vector3 direction, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Raycast(origin, direction, out _, maxDistance, layerMask, queryTriggerInteraction);

    public static bool Raycast(Ray ray, out RaycastHit hitInfo, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Raycast(ray.origin, ray.direction, out hitInfo, maxDistance, layerMask, queryTriggerInteraction);

    public static bool Raycast(Ray ray, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Raycast(ray, out _, maxDistance, layerMask, queryTriggerInteraction);

    public static RaycastHit[] RaycastAll(Vector3 origin, Vector3 direction, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        [.. Cast(Shape.Point, origin, direction, maxDistance, layerMask, queryTriggerInteraction).Where(met => !met.Inside).Select(met => new RaycastHit(met))];

    public static RaycastHit[] RaycastAll(Ray ray, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        RaycastAll(ray.origin, ray.direction, maxDistance, layerMask, queryTriggerInteraction);

    public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, RaycastAll(origin, direction, maxDistance, layerMask, queryTriggerInteraction));

    public static int RaycastNonAlloc(Ray ray, RaycastHit[] results, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, RaycastAll(ray, maxDistance, layerMask, queryTriggerInteraction));

    public static bool Linecast(Vector3 start, Vector3 end, out RaycastHit hitInfo, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Raycast(start, end - start, out hitInfo, Vector3.Distance(start, end), layerMask, queryTriggerInteraction);

    public static bool Linecast(Vector3 start, Vector3 end, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Linecast(start, end, out _, layerMask, queryTriggerInteraction);

    public static bool SphereCast(Vector3 origin, float radius, Vector3 direction, out RaycastHit hitInfo, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        First(Cast(Shape.Ball(radius), origin, direction, maxDistance, layerMask, queryTriggerInteraction), out hitInfo);

    public static bool SphereCast(Ray ray, float radius, out RaycastHit hitInfo, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        SphereCast(ray.origin, radius, ray.direction, out hitInfo, maxDistance, layerMask, queryTriggerInteraction);

    public static bool SphereCast(Ray ray, float radius, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        SphereCast(ray, radius, out _, maxDistance, layerMask, queryTriggerInteraction);

    public static RaycastHit[] SphereCastAll(Vector3 origin, float radius, Vector3 direction, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        All(Cast(Shape.Ball(radius), origin, direction, maxDistance, layerMask, queryTriggerInteraction), direction);

    public static RaycastHit[] SphereCastAll(Ray ray, float radius, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        SphereCastAll(ray.origin, radius, ray.direction, maxDistance, layerMask, queryTriggerInteraction);

    public static int SphereCastNonAlloc(Vector3 origin, float radius, Vector3 direction, RaycastHit[] results, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, SphereCastAll(origin, radius, direction, maxDistance, layerMask, queryTriggerInteraction));

    public static int SphereCastNonAlloc(Ray ray, float radius, RaycastHit[] results, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, SphereCastAll(ray, radius, maxDistance, layerMask, queryTriggerInteraction));

    public static bool CapsuleCast(Vector3 point1, Vector3 point2, float radius, Vector3 direction, out RaycastHit hitInfo, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        First(Cast(Capsule(point1, point2, radius), point1, direction, maxDistance, layerMask, queryTriggerInteraction), out hitInfo);

    public static bool CapsuleCast(Vector3 point1, Vector3 point2, float radius, Vector3 direction, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        CapsuleCast(point1, point2, radius, direction, out _, maxDistance, layerMask, queryTriggerInteraction);

    public static RaycastHit[] CapsuleCastAll(Vector3 point1, Vector3 point2, float radius, Vector3 direction, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        All(Cast(Capsule(point1, point2, radius), point1, direction, maxDistance, layerMask, queryTriggerInteraction), direction);

    public static int CapsuleCastNonAlloc(Vector3 point1, Vector3 point2, float radius, Vector3 direction, RaycastHit[] results, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, CapsuleCastAll(point1, point2, radius, direction, maxDistance, layerMask, queryTriggerInteraction));

    public static bool BoxCast(Vector3 center, Vector3 halfExtents, Vector3 direction, out RaycastHit hitInfo, Quaternion orientation = default, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        First(Cast(Box(halfExtents, orientation), center, direction, maxDistance, layerMask, queryTriggerInteraction), out hitInfo);

    public static bool BoxCast(Vector3 center, Vector3 halfExtents, Vector3 direction, Quaternion orientation = default, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        BoxCast(center, halfExtents, direction, out _, orientation, maxDistance, layerMask, queryTriggerInteraction);

    public static RaycastHit[] BoxCastAll(Vector3 center, Vector3 halfExtents, Vector3 direction, Quaternion orientation = default, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        All(Cast(Box(halfExtents, orientation), center, direction, maxDistance, layerMask, queryTriggerInteraction), direction);

    public static int BoxCastNonAlloc(Vector3 center, Vector3 halfExtents, Vector3 direction, RaycastHit[] results, Quaternion orientation = default, float maxDistance = Far, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, BoxCastAll(center, halfExtents, direction, orientation, maxDistance, layerMask, queryTriggerInteraction));

    public static Collider[] OverlapSphere(Vector3 position, float radius, int layerMask = AllLayers, Triggers queryTriggerInteraction = default) =>
        Overlap(Shape.Ball(radius), position, layerMask, queryTriggerInteraction);

    public static Collider[] OverlapCapsule(Vector3 point0, Vector3 point1, float radius, int layerMask = AllLayers, Triggers queryTriggerInteraction = default) =>
        Overlap(Capsule(point0, point1, radius), point0, layerMask, queryTriggerInteraction);

    public static Collider[] OverlapBox(Vector3 center, Vector3 halfExtents, Quaternion orientation = default, int layerMask = AllLayers, Triggers queryTriggerInteraction = default) =>
        Overlap(Box(halfExtents, orientation), center, layerMask, queryTriggerInteraction);

    public static int OverlapSphereNonAlloc(Vector3 position, float radius, Collider[] results, int layerMask = AllLayers, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, OverlapSphere(position, radius, layerMask, queryTriggerInteraction));

    public static int OverlapCapsuleNonAlloc(Vector3 point0, Vector3 point1, float radius, Collider[] results, int layerMask = AllLayers, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, OverlapCapsule(point0, point1, radius, layerMask, queryTriggerInteraction));

    public static int OverlapBoxNonAlloc(Vector3 center, Vector3 halfExtents, Collider[] results, Quaternion orientation = default, int mask = AllLayers, Triggers queryTriggerInteraction = default) =>
        Results.Fill(results, OverlapBox(center, halfExtents, orientation, mask, queryTriggerInteraction));

    public static bool CheckSphere(Vector3 position, float radius, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        OverlapSphere(position, radius, layerMask, queryTriggerInteraction).Length > 0;

    public static bool CheckCapsule(Vector3 start, Vector3 end, float radius, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        OverlapCapsule(start, end, radius, layerMask, queryTriggerInteraction).Length > 0;

    public static bool CheckBox(Vector3 center, Vector3 halfExtents, Quaternion orientation = default, int layerMask = Usual, Triggers queryTriggerInteraction = default) =>
        OverlapBox(center, halfExtents, orientation, layerMask, queryTriggerInteraction).Length > 0;

    /// <summary>The second collider must be given where it stands, and the first as it is turned.</summary>
    public static bool ComputePenetration(Collider colliderA, Vector3 positionA, Quaternion rotationA, Collider colliderB, Vector3 positionB, Quaternion rotationB,
        out Vector3 direction, out float distance)
    {
        List<Shape> shapes = [];
        ((ICollider)colliderA).AddShapes(shapes);
        Vector3 origin = positionA + colliderB.Solid.Origin - positionB;
        Meeting met = Space.Find(shapes[0], origin, default, 0, 1 << colliderB.gameObject.layer).Find(each => each.Solid == colliderB.Solid);
        (direction, distance) = (met.Normal, -met.Distance);
        return distance > 0;
    }

    internal static bool HitsTriggers(Triggers choice) => choice == Triggers.UseGlobal ? queriesHitTriggers : choice == Triggers.Collide;

    private static Shape Capsule(Vector3 from, Vector3 to, float radius) => new([default, to - from], Math.Abs(radius));
    private static Shape Box(Vector3 half, Quaternion turn) => Shape.Box(default, half, turn.normalized);

    private static List<Meeting> Cast(Shape shape, Vector3 origin, Vector3 direction, float range, int mask, Triggers triggers) =>
        direction.magnitude is var length and > 0 ? Space.Ask(shape, origin, direction / length, range, mask, HitsTriggers(triggers)) : [];

    private static Collider[] Overlap(Shape shape, Vector3 origin, int mask, Triggers triggers) =>
        [.. Space.Ask(shape, origin, default, 0, mask, HitsTriggers(triggers)).ConvertAll(met => (Collider)met.Solid.Component)];

    /// <summary>A cast passes out of what it starts in.</summary>
    private static bool First(List<Meeting> found, out RaycastHit hit)
    {
        int first = found.FindIndex(met => !met.Inside);
        hit = first < 0 ? default : new(found[first]);
        return first >= 0;
    }

    /// <summary>What it starts in is given with no distance and no point, facing the cast.</summary>
    private static RaycastHit[] All(List<Meeting> found, Vector3 direction) =>
        [.. found.Select(met => new RaycastHit(met.Inside ? met with { Point = default, Normal = -direction.normalized, Distance = 0 } : met))];
}
