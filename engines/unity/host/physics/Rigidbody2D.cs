using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

public enum ForceMode2D { Force, Impulse }

public enum RigidbodyType2D { Dynamic, Kinematic, Static }

public enum RigidbodyInterpolation2D { None, Interpolate, Extrapolate }

public enum CollisionDetectionMode2D { Discrete, Continuous }

public enum RigidbodySleepMode2D { NeverSleep, StartAwake, StartAsleep }

[Flags]
public enum RigidbodyConstraints2D { None = 0, FreezePositionX = 1, FreezePositionY = 2, FreezePosition = 3, FreezeRotation = 4, FreezeAll = 7 }

public sealed class Rigidbody2D : Component, IRigidbody
{
    [SerializeField, FormerlySerializedAs("m_Mass")] private float Mass = 1;
    [SerializeField, FormerlySerializedAs("m_GravityScale")] private float GravityScale = 1;
    [SerializeField, FormerlySerializedAs("m_LinearDrag"), FormerlySerializedAs("m_LinearDamping")] private float LinearDamping;
    [SerializeField, FormerlySerializedAs("m_AngularDrag"), FormerlySerializedAs("m_AngularDamping")] private float AngularDamping = 0.05f;
    [SerializeField, FormerlySerializedAs("m_IsKinematic")] private RigidbodyType2D m_BodyType;
    [SerializeField] private bool m_Simulated = true;
    [SerializeField] private PhysicsMaterial2D? m_Material;
    [FormerlySerializedAs("m_UseFullKinematicContacts")] public bool useFullKinematicContacts;
    [FormerlySerializedAs("m_Interpolate")] public RigidbodyInterpolation2D interpolation;
    [FormerlySerializedAs("m_Constraints")] public RigidbodyConstraints2D constraints;
    [FormerlySerializedAs("m_CollisionDetection")] public CollisionDetectionMode2D collisionDetectionMode;
    [FormerlySerializedAs("m_IncludeLayers")] public LayerMask includeLayers;
    [FormerlySerializedAs("m_ExcludeLayers")] public LayerMask excludeLayers;

    private readonly Body body;

    public Rigidbody2D() => body = new(this, true);

    public float mass { get => Mass; set => Set(ref Mass, Math.Max(value, 1e-4f)); }
    public float gravityScale { get => GravityScale; set => Set(ref GravityScale, value); }
    public float linearDamping { get => LinearDamping; set => Set(ref LinearDamping, value); }
    public float drag { get => linearDamping; set => linearDamping = value; }
    public float angularDamping { get => AngularDamping; set => AngularDamping = value; }
    public float angularDrag { get => angularDamping; set => angularDamping = value; }
    public RigidbodySleepMode2D sleepMode { get; set; }
    public PhysicsMaterial2D? sharedMaterial { get => m_Material; set => Set(ref m_Material, value, true); }
    public bool simulated { get => m_Simulated; set => Set(ref m_Simulated, value, true); }
    public bool isKinematic { get => m_BodyType == RigidbodyType2D.Kinematic; set => bodyType = value ? RigidbodyType2D.Kinematic : default; }
    public Vector2 velocity { get => linearVelocity; set => linearVelocity = value; }
    public float linearVelocityX { get => body.Velocity.x; set => linearVelocity = new(value, linearVelocityY); }
    public float linearVelocityY { get => body.Velocity.y; set => linearVelocity = new(linearVelocityX, value); }
    public float velocityX { get => linearVelocityX; set => linearVelocityX = value; }
    public float velocityY { get => linearVelocityY; set => linearVelocityY = value; }
    public Vector2 totalForce { get => body.Force * Mass; set => body.Touched().Force = value / Mass; }
    public float angularVelocity { get => body.AngularVelocity.z * Mathf.Rad2Deg; set => body.AngularVelocity.z = value * Mathf.Deg2Rad; }
    public Vector2 position { get => body.Synced().Position; set => body.Touched().Place(value); }
    public float rotation { get => Mathf.DeltaAngle(0, body.Synced().Rotation.eulerAngles.z); set => body.Touched().Turn(TurnedTo(value)); }
    public Vector2 worldCenterOfMass => body.CentreOfMass;
    public int attachedColliderCount => body.Solids.Count;

    public Vector2 linearVelocity
    {
        get => body.Velocity;
        set => body.Touched().Velocity = ((Vector3)value).IsFinite && m_BodyType != RigidbodyType2D.Static ? value : body.Velocity;
    }

    public RigidbodyType2D bodyType
    {
        get => m_BodyType;
        set
        {
            if (value == RigidbodyType2D.Static) linearVelocity = default;
            Set(ref m_BodyType, value);
        }
    }

    public bool freezeRotation
    {
        get => constraints.HasFlag(RigidbodyConstraints2D.FreezeRotation);
        set => constraints = value ? constraints | RigidbodyConstraints2D.FreezeRotation : constraints & ~RigidbodyConstraints2D.FreezeRotation;
    }

    Body IRigidbody.Body => body;
    bool IRigidbody.IsDynamic => m_BodyType == RigidbodyType2D.Dynamic;
    bool IRigidbody.IsSimulated => m_Simulated;
    bool IRigidbody.Coasts => true;
    bool IRigidbody.IsContinuous => collisionDetectionMode != CollisionDetectionMode2D.Discrete;
    float IRigidbody.Mass => Mass;
    float IRigidbody.GravityScale => GravityScale;
    float IRigidbody.Damping => LinearDamping;
    float IRigidbody.AngularDamping => AngularDamping;
    Vector3 IRigidbody.Freedom => new(~(int)constraints & 1, ~(int)constraints >> 1 & 1);
    Vector3 IRigidbody.TurnFreedom => new(0, 0, ~(int)constraints >> 2 & 1);
    int IRigidbody.Interpolation => (int)interpolation;
    int IRigidbody.IncludedLayers => includeLayers;
    int IRigidbody.ExcludedLayers => excludeLayers;
    internal override int WakingOrder => int.MinValue;

    private IEnumerable<Collider2D> Colliders => body.Solids.Select(each => (Collider2D)each.Component);

    /// <summary>An impulse changes the velocity at once.</summary>
    public void AddForce(Vector2 force, ForceMode2D mode = default)
    {
        if (!((Vector3)force).IsFinite || m_BodyType != RigidbodyType2D.Dynamic) return;
        if (mode == ForceMode2D.Force) body.Touched().Force += (Vector3)force / Mass;
        else body.Touched().Velocity += (Vector3)force / Mass;
    }

    public void AddTorque(float torque, ForceMode2D mode = default)
    {
        if (mode == ForceMode2D.Force) body.Touched().Torque.z += torque;
        else if (!freezeRotation && m_BodyType == RigidbodyType2D.Dynamic) body.Touched().AngularVelocity.z += torque / (body.Gyration.z * Mass);
    }

    public void AddForceAtPosition(Vector2 force, Vector2 position, ForceMode2D mode = default)
    {
        AddForce(force, mode);
        AddTorque(Vector3.Cross(position - worldCenterOfMass, force).z, mode);
    }

    public void AddForceX(float force, ForceMode2D mode = default) => AddForce(new(force, 0), mode);
    public void AddForceY(float force, ForceMode2D mode = default) => AddForce(new(0, force), mode);
    public void AddRelativeForce(Vector2 relativeForce, ForceMode2D mode = default) => AddForce(GetRelativeVector(relativeForce), mode);
    public Vector2 GetRelativeVector(Vector2 relativeVector) => Quaternion.AngleAxis(rotation, Vector3.forward) * relativeVector;
    public Vector2 GetRelativePoint(Vector2 relativePoint) => position + GetRelativeVector(relativePoint);
    public Vector2 GetPointVelocity(Vector2 point) => body.Velocity + Vector3.Cross(body.AngularVelocity, point - worldCenterOfMass);
    public void MovePosition(Vector2 position) => body.Touched().Target = position;
    public void MoveRotation(float angle) => body.Touched().TurnTarget = TurnedTo(angle);
    public void MoveRotation(Quaternion rotation) => MoveRotation(rotation.eulerAngles.z);
    public void SetRotation(float angle) => rotation = angle;
    public void SetRotation(Quaternion rotation) => this.rotation = rotation.eulerAngles.z;
    public bool IsSleeping() => false;
    public bool IsAwake() => true;
    public void WakeUp() { }
    public void Sleep() => (body.Velocity, body.AngularVelocity) = (default, default);

    public int GetAttachedColliders(IList<Collider2D> results) => Results.Fill(results, Colliders);
    public bool IsTouching(Collider2D collider) => Colliders.Any(each => each.IsTouching(collider));
    public bool IsTouching(ContactFilter2D contactFilter) => Colliders.Any(each => each.IsTouching(contactFilter));
    public bool IsTouchingLayers(int layerMask = Physics2D.AllLayers) => Colliders.Any(each => each.IsTouchingLayers(layerMask));
    public int GetContacts(IList<ContactPoint2D> contacts) => GetContacts(default, contacts);
    public int GetContacts(ContactFilter2D contactFilter, IList<ContactPoint2D> contacts) => Results.Fill(contacts, Colliders.SelectMany(each => each.Points(contactFilter)));
    public int Overlap(ContactFilter2D contactFilter, IList<Collider2D> results) => Results.Fill(results, Colliders.SelectMany(each => each.Overlapping(contactFilter)).Distinct());
    public int OverlapCollider(ContactFilter2D contactFilter, IList<Collider2D> results) => Overlap(contactFilter, results);

    public int Cast(Vector2 direction, IList<RaycastHit2D> results, float distance = Mathf.Infinity) =>
        Results.Fill(results, Nearest(each => each.Hits(direction, each.OwnFilter, distance)));

    public int Cast(Vector2 direction, ContactFilter2D contactFilter, IList<RaycastHit2D> results, float distance = Mathf.Infinity) =>
        Results.Fill(results, Nearest(each => each.Hits(direction, contactFilter, distance)));

    internal override void RefreshActivity() => body.RefreshActivity();

    private IEnumerable<RaycastHit2D> Nearest(Func<Collider2D, RaycastHit2D[]> cast) =>
        Colliders.Where(each => !each.isTrigger).SelectMany(cast).OrderBy(hit => hit.distance).DistinctBy(hit => hit.collider);

    /// <summary>A sprite that has been turned about y, to face the other way, stays so.</summary>
    private Quaternion TurnedTo(float degrees) => Quaternion.Euler(body.Rotation.eulerAngles with { z = degrees });

    private void Set<T>(ref T field, T value, bool changesColliders = false)
    {
        body.Touched();
        bool differs = !EqualityComparer<T>.Default.Equals(field, value);
        field = value;
        if (differs && changesColliders) body.RefreshActivity();
    }
}

public sealed class ConstantForce2D : Behaviour
{
    [FormerlySerializedAs("m_Force")] public Vector2 force;
    [FormerlySerializedAs("m_RelativeForce")] public Vector2 relativeForce;
    [FormerlySerializedAs("m_Torque")] public float torque;

    internal void Push()
    {
        if (!isActiveAndEnabled || GetComponent<Rigidbody2D>() is not { } body) return;
        body.AddForce(force + body.GetRelativeVector(relativeForce));
        body.AddTorque(torque);
    }
}
