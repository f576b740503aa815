using System;
using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

public enum ForceMode { Force = 0, Impulse = 1, VelocityChange = 2, Acceleration = 5 }

public enum RigidbodyInterpolation { None, Interpolate, Extrapolate }

public enum CollisionDetectionMode { Discrete, Continuous, ContinuousDynamic, ContinuousSpeculative }

[Flags]
public enum RigidbodyConstraints
{
    None = 0, FreezePositionX = 2, FreezePositionY = 4, FreezePositionZ = 8, FreezePosition = 14,
    FreezeRotationX = 16, FreezeRotationY = 32, FreezeRotationZ = 64, FreezeRotation = 112, FreezeAll = 126,
}

public sealed class Rigidbody : Component, IRigidbody
{
    [SerializeField, FormerlySerializedAs("m_Mass")] private float Mass = 1;
    [SerializeField, FormerlySerializedAs("m_Drag"), FormerlySerializedAs("m_LinearDamping")] private float LinearDamping;
    [SerializeField, FormerlySerializedAs("m_AngularDrag"), FormerlySerializedAs("m_AngularDamping")] private float AngularDamping = 0.05f;
    [SerializeField] private bool m_UseGravity = true;
    [SerializeField] private bool m_IsKinematic;
    [FormerlySerializedAs("m_Interpolate")] public RigidbodyInterpolation interpolation;
    [FormerlySerializedAs("m_Constraints")] public RigidbodyConstraints constraints;
    [FormerlySerializedAs("m_CollisionDetection")] public CollisionDetectionMode collisionDetectionMode;
    [FormerlySerializedAs("m_IncludeLayers")] public LayerMask includeLayers;
    [FormerlySerializedAs("m_ExcludeLayers")] public LayerMask excludeLayers;

    private readonly Body body;

    public Rigidbody() => body = new(this, false);

    public float mass { get => Mass; set => Set(ref Mass, Math.Max(value, 1e-7f)); }
    public float linearDamping { get => LinearDamping; set => Set(ref LinearDamping, value); }
    public float drag { get => linearDamping; set => linearDamping = value; }
    public float angularDamping { get => AngularDamping; set => AngularDamping = value; }
    public float angularDrag { get => angularDamping; set => angularDamping = value; }
    public bool useGravity { get => m_UseGravity; set => Set(ref m_UseGravity, value); }
    public float maxAngularVelocity { get; set; } = 7;
    public float sleepThreshold { get; set; }
    public Vector3 velocity { get => linearVelocity; set => linearVelocity = value; }
    public Vector3 angularVelocity { get => body.AngularVelocity; set => body.AngularVelocity = value; }
    public Vector3 position { get => body.Target is { } target && !m_IsKinematic ? target : body.Synced().Position; set => body.Touched().Place(value); }
    public Quaternion rotation { get => body.Synced().Rotation; set => body.Touched().Turn(value); }
    public Vector3 worldCenterOfMass => body.CentreOfMass;

    public Vector3 linearVelocity
    {
        get => body.Velocity;
        set => body.Touched().Velocity = value.IsFinite && !m_IsKinematic ? value : body.Velocity;
    }

    public bool isKinematic
    {
        get => m_IsKinematic;
        set
        {
            if (value != m_IsKinematic) body.Touched().Velocity = default;
            m_IsKinematic = value;
        }
    }

    public bool freezeRotation
    {
        get => constraints.HasFlag(RigidbodyConstraints.FreezeRotation);
        set => constraints = value ? constraints | RigidbodyConstraints.FreezeRotation : constraints & ~RigidbodyConstraints.FreezeRotation;
    }

    Body IRigidbody.Body => body;
    bool IRigidbody.IsDynamic => !m_IsKinematic;
    bool IRigidbody.IsSimulated => true;
    bool IRigidbody.Coasts => !m_IsKinematic;
    bool IRigidbody.IsContinuous => collisionDetectionMode != CollisionDetectionMode.Discrete;
    float IRigidbody.Mass => Mass;
    float IRigidbody.GravityScale => m_UseGravity ? 1 : 0;
    float IRigidbody.Damping => LinearDamping;
    float IRigidbody.AngularDamping => AngularDamping;
    Vector3 IRigidbody.Freedom => FreeOf((int)constraints >> 1);
    Vector3 IRigidbody.TurnFreedom => FreeOf((int)constraints >> 4);
    int IRigidbody.Interpolation => (int)interpolation;
    int IRigidbody.IncludedLayers => includeLayers;
    int IRigidbody.ExcludedLayers => excludeLayers;
    internal override int WakingOrder => int.MinValue;

    public void AddForce(float x, float y, float z, ForceMode mode = default) => AddForce(new(x, y, z), mode);
    public void AddRelativeForce(Vector3 force, ForceMode mode = default) => AddForce(rotation * force, mode);
    public void AddRelativeForce(float x, float y, float z, ForceMode mode = default) => AddRelativeForce(new(x, y, z), mode);
    public void AddTorque(float x, float y, float z, ForceMode mode = default) => AddTorque(new(x, y, z), mode);
    public void AddRelativeTorque(Vector3 torque, ForceMode mode = default) => AddTorque(rotation * torque, mode);
    public void AddRelativeTorque(float x, float y, float z, ForceMode mode = default) => AddRelativeTorque(new(x, y, z), mode);
    public void MovePosition(Vector3 position) => body.Touched().Target = position;
    public void MoveRotation(Quaternion rot) => body.Touched().TurnTarget = rot;
    public void Move(Vector3 position, Quaternion rotation) => (body.Touched().Target, body.TurnTarget) = (position, rotation);
    public Vector3 GetPointVelocity(Vector3 worldPoint) => body.Velocity + Vector3.Cross(body.AngularVelocity, worldPoint - worldCenterOfMass);
    public Vector3 GetAccumulatedForce() => (body.Force + body.Impulse / Time.fixedDeltaTime) * Mass;
    public bool IsSleeping() => false;
    public void WakeUp() { }
    public void Sleep() => (body.Velocity, body.AngularVelocity) = (default, default);

    /// <summary>Even an impulse waits for the next step.</summary>
    public void AddForce(Vector3 force, ForceMode mode = default)
    {
        if (!force.IsFinite || m_IsKinematic) return;
        Vector3 change = mode is ForceMode.Force or ForceMode.Impulse ? force / Mass : force;
        if (mode is ForceMode.Force or ForceMode.Acceleration) body.Touched().Force += change;
        else body.Touched().Impulse += change;
    }

    public void AddTorque(Vector3 torque, ForceMode mode = default)
    {
        if (!torque.IsFinite || m_IsKinematic) return;
        if (mode == ForceMode.Force) body.Touched().Torque += torque;
        else body.Touched().Spin(mode == ForceMode.Acceleration ? torque * Time.fixedDeltaTime : torque, mode == ForceMode.Impulse);
    }

    public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode = default)
    {
        AddForce(force, mode);
        AddTorque(Vector3.Cross(position - worldCenterOfMass, force), mode);
    }

    public void AddExplosionForce(float explosionForce, Vector3 explosionPosition, float explosionRadius, float upwardsModifier = 0, ForceMode mode = default)
    {
        Vector3 away = worldCenterOfMass - explosionPosition;
        float share = explosionRadius > 0 ? Mathf.Clamp01(1 - away.magnitude / explosionRadius) : 1;
        AddForce((away + Vector3.up * upwardsModifier).normalized * (explosionForce * share), mode);
    }

    public bool SweepTest(Vector3 direction, out RaycastHit hitInfo, float maxDistance = Mathf.Infinity, QueryTriggerInteraction queryTriggerInteraction = default) =>
        (hitInfo = SweepTestAll(direction, maxDistance, queryTriggerInteraction).FirstOrDefault()).collider is not null;

    public RaycastHit[] SweepTestAll(Vector3 direction, float maxDistance = Mathf.Infinity, QueryTriggerInteraction queryTriggerInteraction = default) =>
        [.. body.Synced().Solids.SelectMany(own => own.Space.Find(own, direction.normalized, maxDistance, own.Mask).ToArray())
            .Where(met => !met.Inside && (!met.Solid.Collider.IsTrigger || Physics.HitsTriggers(queryTriggerInteraction)))
            .OrderBy(met => met.Distance).Select(met => new RaycastHit(met))];

    internal override void RefreshActivity() => body.RefreshActivity();

    private static Vector3 FreeOf(int frozen) => new(~frozen & 1, ~frozen >> 1 & 1, ~frozen >> 2 & 1);

    private void Set<T>(ref T field, T value)
    {
        body.Touched();
        field = value;
    }
}

public sealed class ConstantForce : Behaviour
{
    [FormerlySerializedAs("m_Force")] public Vector3 force;
    [FormerlySerializedAs("m_RelativeForce")] public Vector3 relativeForce;
    [FormerlySerializedAs("m_Torque")] public Vector3 torque;

    internal void Push()
    {
        if (!isActiveAndEnabled || GetComponent<Rigidbody>() is not { } body) return;
        body.AddForce(force + body.rotation * relativeForce);
        body.AddTorque(torque);
    }
}
