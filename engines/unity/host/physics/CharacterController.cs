using System;
using System.Collections.Generic;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

[Flags]
public enum CollisionFlags { None = 0, Sides = 1, Above = 2, Below = 4, CollidedSides = Sides, CollidedAbove = Above, CollidedBelow = Below }

public sealed class ControllerColliderHit
{
    public required CharacterController controller { get; init; }
    public required Collider collider { get; init; }
    public Vector3 point { get; init; }
    public Vector3 normal { get; init; }
    public Vector3 moveDirection { get; init; }
    public float moveLength { get; init; }
    public Rigidbody? rigidbody => collider.attachedRigidbody;
    public GameObject gameObject => collider.gameObject;
    public Transform transform => collider.transform;
}

public sealed unsafe class CharacterController : Collider
{
    [SerializeField] private float m_Height = 2;
    [SerializeField] private float m_Radius = 0.5f;
    [FormerlySerializedAs("m_SlopeLimit")] public float slopeLimit = 45;
    [FormerlySerializedAs("m_StepOffset")] public float stepOffset = 0.3f;
    [FormerlySerializedAs("m_SkinWidth")] public float skinWidth = 0.08f;
    [FormerlySerializedAs("m_MinMoveDistance")] public float minMoveDistance = 0.001f;

    private float fallSpeed;

    public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
    public float height { get => m_Height; set => Set(ref m_Height, value); }
    public float radius { get => m_Radius; set => Set(ref m_Radius, value); }
    public bool detectCollisions { get; set; } = true;
    public bool enableOverlapRecovery { get; set; } = true;
    public CollisionFlags collisionFlags { get; private set; }
    public bool isGrounded => (collisionFlags & CollisionFlags.Below) != 0;
    public Vector3 velocity { get; private set; }

    internal override Vector3 OwnSize
    {
        get
        {
            float width = 2 * m_Radius * Math.Max(Scale.x, Scale.z);
            return new(width, Math.Max(width, m_Height * Scale.y), width);
        }
    }

    /// <summary>It sets out from where the physics has it, so it undoes a change to the transform that is not yet synced.</summary>
    public CollisionFlags Move(Vector3 motion)
    {
        World.Now.NoteMoved(Owner);
        if (!Solid.IsLive || !motion.IsFinite) return CollisionFlags.None;
        Solid.Space.SyncForQuery();
        var move = new Native.CharacterMove
        {
            Motion = motion,
            SlopeLimit = slopeLimit,
            StepOffset = stepOffset * Scale.y,
            SkinWidth = Math.Max(skinWidth, 1e-4),
            MinMoveDistance = minMoveDistance,
            Mask = Solid.Mask,
            Collider = Solid.Id,
        };
        Native.Moved moved;
        List<Meeting> met = Solid.Space.Read(Native.fb_move_character(Solid.Space.Handle, GetInstanceID(), &move, &moved));
        Vector3 shift = moved.Shift;
        collisionFlags = (CollisionFlags)(moved.Wall + 2 * moved.Ceiling + 4 * moved.Floor);
        if (Time.deltaTime > 0) velocity = shift / Time.deltaTime;
        transform.position = Solid.Origin + shift;
        Solid.Refresh();
        if (met.Count > 0 && Owner!.Components.Exists(ListensForHits)) SendHits([.. met], motion);
        return collisionFlags;
    }

    public bool SimpleMove(Vector3 speed)
    {
        fallSpeed = (isGrounded ? 0 : fallSpeed) + Physics.gravity.y * Time.deltaTime;
        Move(speed with { y = fallSpeed } * Time.deltaTime);
        return isGrounded;
    }

    private protected override void AddShapes(List<Shape> shapes) => shapes.Add(Shape.Capsule(Centre, Vector3.up, OwnSize.x / 2, OwnSize.y));

    private static bool ListensForHits(Component each) => each is MonoBehaviour && ScriptClass.Of(each.GetType()).Named("OnControllerColliderHit").Length > 0;

    private void SendHits(Meeting[] met, Vector3 motion)
    {
        foreach (Meeting each in met)
        {
            Vector3 pass = Math.Abs(each.Normal.y) > 0.7f ? Vector3.Project(motion, Vector3.up) : motion with { y = 0 };
            SendMessage("OnControllerColliderHit", new ControllerColliderHit
            {
                controller = this,
                collider = (Collider)each.Solid.Component,
                point = each.Point,
                normal = each.Normal,
                moveDirection = pass.normalized,
                moveLength = pass.magnitude,
            });
        }
    }
}
