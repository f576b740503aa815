using System;
using System.Collections.Generic;
using UnityEngine;

namespace Feelbench;

/// <summary>What Rigidbody and Rigidbody2D have in common.</summary>
internal interface IRigidbody
{
    Body Body { get; }
    bool IsDynamic { get; }
    bool IsSimulated { get; }

    /// <summary>Whether it goes by its velocity even if it is not dynamic.</summary>
    bool Coasts { get; }
    bool IsContinuous { get; }
    float Mass { get; }
    float GravityScale { get; }
    float Damping { get; }
    float AngularDamping { get; }

    /// <summary>1 for each axis along or about which it is free, and else 0.</summary>
    Vector3 Freedom { get; }
    Vector3 TurnFreedom { get; }

    /// <summary>0 none, 1 interpolate, 2 extrapolate.</summary>
    int Interpolation { get; }
    int IncludedLayers { get; }
    int ExcludedLayers { get; }
}

/// <summary>A rigid body as the physics knows it. It turns freely, but contacts never turn it.</summary>
internal sealed unsafe class Body(Component component, bool isFlat) : IFollowsTransform
{
    private Vector3 earlierPosition;
    private Quaternion earlierRotation;

    /// <summary>As the physics last left the transform, so that a script's change to it shows.</summary>
    private (Vector3 Position, Quaternion Rotation)? shown;
    private bool isStale, isPlaced, isListed;
    private Vector3 shift;

    public Vector3 Velocity, Force, Impulse, Torque;

    /// <summary>In radians a second.</summary>
    public Vector3 AngularVelocity;
    public Vector3? Target;
    public Quaternion? TurnTarget;

    public int Id => component.GetInstanceID();
    public Component Component => component;
    public IRigidbody Settings => (IRigidbody)component;
    public Transform Transform => component.transform;
    public PhysicsSpace Space { get; } = isFlat ? World.Now.Physics.Flat : World.Now.Physics.Deep;
    public List<Solid> Solids { get; } = [];
    public Vector3 Position { get; private set; }
    public Quaternion Rotation { get; private set; } = Quaternion.identity;

    /// <summary>How fast the last step moved it. That is its velocity, unless a script gave it a target.</summary>
    public Vector3 StepVelocity { get; private set; }
    public bool WentToTarget { get; private set; }
    public Native.Moved Moved { get; private set; }

    /// <summary>Its inertia about its own axes, over its mass, as that of a box or a ball of its size.</summary>
    public Vector3 Gyration
    {
        get
        {
            if (Solids.Find(each => !each.Collider.IsTrigger) is not { } first) return Vector3.one;
            Vector3 size = first.Component is Collider own ? own.OwnSize : first.Bounds.size;
            Vector3 squares = Vector3.Scale(size, size) / (!first.IsRound ? 12 : isFlat ? 16 : 20);
            return new(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y);
        }
    }

    /// <summary>For what a script reads or changes.</summary>
    public Body Touched()
    {
        World.Now.NoteMoved(component.Owner);
        return Synced();
    }

    public Body Synced()
    {
        Space.SyncForQuery();
        return this;
    }

    public void NoteMoved()
    {
        if (isStale) return;
        isStale = true;
        Space.Stale.Add(this);
    }

    public void Refresh()
    {
        isStale = false;
        if (!component.IsActive) return;
        (Vector3 place, Quaternion turn) = (Transform.position, Transform.rotation);
        if (shown?.Position.Equals(place) != true) Place(Space.Flatten(place));
        if (shown?.Rotation.Equals(turn) != true) earlierRotation = Rotation = turn;
        shown = (place, turn);
    }

    public void RefreshActivity()
    {
        if (component.Owner is not { IsInScene: true } owner) return;
        if (!isListed) (owner.Followers ??= []).Add(this);
        isListed = true;
        Space.Bodies.Remove(this);
        if (component.IsActive && Settings.IsSimulated) Space.Bodies.Add(this);
        if (!component.IsActive) (Velocity, AngularVelocity, shown) = (default, default, null);
        World.Now.Physics.RefreshBelow(owner);
    }

    /// <summary>Puts it somewhere at once. Its transform follows after the next step.</summary>
    public void Place(Vector3 position, bool glides = false)
    {
        if (!position.IsFinite) return;
        if (!glides) earlierPosition = position;
        (Position, isPlaced) = (position, true);
        foreach (Solid each in Solids) each.Send();
    }

    public void Turn(Quaternion rotation) => earlierRotation = Rotation = rotation.normalized;

    public void Spin(Vector3 angularImpulse, bool byMass)
    {
        Vector3 local = Quaternion.Inverse(Rotation) * angularImpulse;
        Vector3 inertia = byMass ? Gyration * Settings.Mass : Vector3.one;
        AngularVelocity += Rotation * new Vector3(local.x / inertia.x, local.y / inertia.y, local.z / inertia.z);
    }

    public Vector3 CentreOfMass => Solids.Count == 0 ? Position : Space.Flatten(Solids[0].Bounds.center);

    public void PlanStep(float dt)
    {
        if (!World.Now.Stage.Admits(component.Owner!)) return;
        // A 3D body that is dynamic jumps to its target, and is only drawn on the way.
        (earlierPosition, earlierRotation) = (Position, Rotation);
        WentToTarget = Target is not null;
        StepVelocity = Target is { } target ? (target - Position) / dt : Settings.Coasts ? Velocity : default;
        shift = Target - Position ?? StepVelocity * dt;
        if (Settings.IsDynamic && !isFlat && Target is not null) Place(Target.Value, true);
        if (Settings.IsDynamic) return;
        foreach (Solid each in Solids) each.Send();
    }

    public void StepIfDynamic(double dt)
    {
        if (!Settings.IsDynamic || !World.Now.Stage.Admits(component.Owner!)) return;
        int* colliders = stackalloc int[Solids.Count];
        int count = 0, mask = 0;
        foreach (Solid each in Solids)
        {
            if (!each.Collider.IsTrigger) (colliders[count++], mask) = (each.Id, mask | each.Mask);
        }
        // Box2D is given the velocity that gets it to its target, and neither gravity nor drag.
        bool isLed = isFlat && WentToTarget;
        (float threshold, int velocityIterations, int positionIterations) = Space.Settings.Solver;
        var step = new Native.RigidStep
        {
            Colliders = colliders,
            ColliderCount = count,
            Velocity = isLed ? StepVelocity : Velocity + Impulse,
            Acceleration = isLed ? default : Force + Space.Flatten(Space.Settings.m_Gravity) * Settings.GravityScale,
            Freedom = Settings.Freedom,
            Dt = dt,
            LinearDamping = isLed ? 0 : Settings.Damping,
            BounceThreshold = threshold,
            ContactOffset = Space.Settings.m_DefaultContactOffset,
            VelocityIterations = velocityIterations,
            PositionIterations = positionIterations,
            Continuous = Settings.IsContinuous ? 1 : 0,
            Placed = isPlaced ? 1 : 0,
            Mask = mask,
        };
        Native.Moved moved;
        List<Meeting> met = Space.Read(Native.fb_step_rigid(Space.Handle, Id, &step, &moved));
        Moved = moved;
        foreach (Meeting each in met) Space.Contacts.Note(each.Own!, each, Velocity);
        if (ReferenceEquals(component.Owner, World.Now.Player)) Unmodelled.CheckContacts(this, met);
        if (!isLed) Velocity = moved.Velocity;
        StepVelocity = ((Vector3)moved.Shift + (isFlat || !WentToTarget ? default : shift)) / (float)dt;
        shift = moved.Shift;
    }

    public void FinishStep(float dt)
    {
        if (!World.Now.Stage.Admits(component.Owner!)) return;
        if (Settings.IsDynamic && Torque != Vector3.zero) Spin(Torque * dt, true);
        float slowing = !Settings.IsDynamic ? 1 : isFlat ? 1 / (1 + dt * Settings.AngularDamping) : Math.Max(1 - dt * Settings.AngularDamping, 0);
        AngularVelocity = Vector3.Scale(AngularVelocity, Settings.TurnFreedom) * slowing;
        if (component is Rigidbody own) AngularVelocity = Vector3.ClampMagnitude(AngularVelocity, own.maxAngularVelocity);
        if (TurnTarget is { } turn) Rotation = turn.normalized;
        else if (Settings.Coasts && AngularVelocity != Vector3.zero)
            Rotation = (Quaternion.AngleAxis(AngularVelocity.magnitude * dt * Mathf.Rad2Deg, AngularVelocity) * Rotation).normalized;
        if (!Settings.Coasts) Velocity = StepVelocity;
        Position += shift;
        (Force, Impulse, Torque, Target, TurnTarget, isPlaced) = (default, default, default, null, null, false);
        Show(Position, Rotation);
    }

    /// <summary>Draws it a share of a step after the last but one, if it is interpolated.</summary>
    public void ShowBetweenSteps(float share, float dt)
    {
        if (Settings.Interpolation == 0) return;
        if (isStale) Refresh();
        if (Settings.Interpolation == 2) Show(Position + Velocity * (share * dt), Rotation);
        else Show(Vector3.Lerp(earlierPosition, Position, share), earlierRotation.Equals(Rotation) ? Rotation : Quaternion.Slerp(earlierRotation, Rotation, share));
    }

    /// <summary>Fixed steps see its true place.</summary>
    public void ShowAsItIs()
    {
        if (Settings.Interpolation == 0) return;
        if (isStale) Refresh();
        Show(Position, Rotation);
    }

    private void Show(Vector3 position, Quaternion rotation)
    {
        if (isFlat) position.z = Transform.position.z;
        if (shown?.Position.Equals(position) != true) Transform.position = position;
        if (shown?.Rotation.Equals(rotation) != true) Transform.rotation = rotation;
        shown = (Transform.position, Transform.rotation);
    }
}
