using System;
using System.Collections;
using System.Collections.Generic;
using Feelbench;

namespace UnityEngine;

public enum Space { World, Self }

public class Transform : Component, IEnumerable
{
    internal readonly List<Transform> Children = [];

    [SerializeField] private Vector3 m_LocalPosition;
    [SerializeField] private Quaternion m_LocalRotation = Quaternion.identity;
    [SerializeField] private Vector3 m_LocalScale = Vector3.one;

    private Transform? father;
    private bool isKnown;
    private Matrix4x4 toWorld;
    private Quaternion worldRotation;

    public bool hasChanged { get; set; } = true;
    public Transform root => father?.root ?? this;
    public int childCount => Children.Count;
    public Transform? parent { get => father; set => SetParent(value); }
    public Vector3 localScale { get => m_LocalScale; set => Change(ref m_LocalScale, value); }
    public Vector3 eulerAngles { get => rotation.eulerAngles; set => rotation = Quaternion.Euler(value); }
    public Vector3 localEulerAngles { get => m_LocalRotation.eulerAngles; set => localRotation = Quaternion.Euler(value); }
    public Vector3 forward { get => rotation * Vector3.forward; set => rotation = Quaternion.LookRotation(value); }
    public Vector3 right { get => rotation * Vector3.right; set => rotation = Quaternion.FromToRotation(Vector3.right, value); }
    public Vector3 up { get => rotation * Vector3.up; set => rotation = Quaternion.FromToRotation(Vector3.up, value); }
    public Matrix4x4 localToWorldMatrix => Known().toWorld;
    public Matrix4x4 worldToLocalMatrix => localToWorldMatrix.inverse;

    public Vector3 localPosition
    {
        get => m_LocalPosition;
        set
        {
            World.Now.NoteMoved(Owner);
            Change(ref m_LocalPosition, value);
        }
    }

    public Quaternion localRotation
    {
        get => m_LocalRotation;
        set
        {
            if (value.Equals(m_LocalRotation) || !float.IsFinite(Quaternion.Dot(value, value))) return;
            World.Now.NoteMoved(Owner);
            m_LocalRotation = value.normalized;
            Changed();
        }
    }

    public Vector3 position
    {
        get => father is null ? m_LocalPosition : Known().toWorld.Origin;
        set => localPosition = father?.InverseTransformPoint(value) ?? value;
    }

    public Quaternion rotation
    {
        get => father is null ? m_LocalRotation : Known().worldRotation;
        set => localRotation = father is null ? value : father.Mirrored(Quaternion.Inverse(father.rotation) * value);
    }

    public Vector3 lossyScale
    {
        get
        {
            if (father is null) return m_LocalScale;
            Matrix4x4 matrix = localToWorldMatrix;
            return new(Vector3.Dot(matrix.X, right), Vector3.Dot(matrix.Y, up), Vector3.Dot(matrix.Z, forward));
        }
    }

    public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    public void GetPositionAndRotation(out Vector3 position, out Quaternion rotation) => (position, rotation) = (this.position, this.rotation);

    public void SetLocalPositionAndRotation(Vector3 localPosition, Quaternion localRotation) =>
        (this.localPosition, this.localRotation) = (localPosition, localRotation);

    public void Translate(float x, float y, float z, Space relativeTo = Space.Self) => Translate(new Vector3(x, y, z), relativeTo);
    public void Translate(float x, float y, float z, Transform? relativeTo) => Translate(new Vector3(x, y, z), relativeTo);
    public void Translate(Vector3 translation, Space relativeTo = Space.Self) => Translate(translation, relativeTo == Space.Self ? this : null);
    public void Translate(Vector3 translation, Transform? relativeTo) => position += relativeTo?.TransformDirection(translation) ?? translation;
    public void Rotate(float xAngle, float yAngle, float zAngle, Space relativeTo = Space.Self) => Turn(Quaternion.Euler(xAngle, yAngle, zAngle), relativeTo);
    public void Rotate(Vector3 eulers, Space relativeTo = Space.Self) => Turn(Quaternion.Euler(eulers), relativeTo);
    public void Rotate(Vector3 axis, float angle, Space relativeTo = Space.Self) => Turn(Quaternion.AngleAxis(angle, axis), relativeTo);
    public void LookAt(Transform? target) => LookAt(target, Vector3.up);
    public void LookAt(Transform? target, Vector3 worldUp) => LookAt(target?.position ?? position, worldUp);
    public void LookAt(Vector3 worldPosition) => LookAt(worldPosition, Vector3.up);

    public void LookAt(Vector3 worldPosition, Vector3 worldUp)
    {
        if (worldPosition != position) rotation = Quaternion.LookRotation(worldPosition - position, worldUp);
    }

    public void RotateAround(Vector3 point, Vector3 axis, float angle)
    {
        position = point + Quaternion.AngleAxis(angle, axis) * (position - point);
        Rotate(axis, angle, Space.World);
    }

    public Vector3 TransformDirection(Vector3 direction) => rotation * direction;
    public Vector3 TransformDirection(float x, float y, float z) => TransformDirection(new(x, y, z));
    public Vector3 TransformVector(Vector3 vector) => localToWorldMatrix.MultiplyVector(vector);
    public Vector3 TransformVector(float x, float y, float z) => TransformVector(new(x, y, z));
    public Vector3 TransformPoint(Vector3 position) => localToWorldMatrix.MultiplyPoint3x4(position);
    public Vector3 TransformPoint(float x, float y, float z) => TransformPoint(new(x, y, z));
    public Vector3 InverseTransformDirection(Vector3 direction) => Quaternion.Inverse(rotation) * direction;
    public Vector3 InverseTransformDirection(float x, float y, float z) => InverseTransformDirection(new(x, y, z));
    public Vector3 InverseTransformVector(Vector3 vector) => worldToLocalMatrix.MultiplyVector(vector);
    public Vector3 InverseTransformPoint(Vector3 position) => InverseTransformVector(position - this.position);
    public Vector3 InverseTransformPoint(float x, float y, float z) => InverseTransformPoint(new(x, y, z));

    public Transform GetChild(int index) => (uint)index < Children.Count ? Children[index] : ModelPart($"part {index}") ?? throw new UnityException($"{name} has no child {index}");
    public IEnumerator GetEnumerator() => Children.ToArray().GetEnumerator();
    public int GetSiblingIndex() => father?.Children.IndexOf(this) ?? 0;
    public void SetAsFirstSibling() => SetSiblingIndex(0);
    public void SetAsLastSibling() => SetSiblingIndex(int.MaxValue);
    public void DetachChildren() => Array.ForEach(Children.ToArray(), child => child.parent = null);
    public bool IsChildOf(Transform parent) => ReferenceEquals(this, parent) || (father?.IsChildOf(parent) ?? false);

    public void SetSiblingIndex(int index)
    {
        father?.Children.Remove(this);
        father?.Children.Insert(Math.Clamp(index, 0, father.Children.Count), this);
    }

    public Transform? Find(string n)
    {
        Transform? at = this;
        foreach (string step in n.Split('/', StringSplitOptions.RemoveEmptyEntries))
            at = step == ".." ? at?.father : at?.Children.Find(child => child.name == step) ?? at?.ModelPart(step);
        return at;
    }

    public void SetParent(Transform? parent, bool worldPositionStays = true)
    {
        if (ReferenceEquals(parent, father) || (parent?.IsChildOf(this) ?? false)) return;
        (Vector3 place, Quaternion turn, Vector3 size) = (position, rotation, lossyScale);
        father?.Children.Remove(this);
        parent?.Children.Add(this);
        father = parent;
        Changed();
        if (worldPositionStays)
        {
            SetPositionAndRotation(place, turn);
            Vector3 now = lossyScale;
            float Kept(int axis) => now[axis] == 0 ? m_LocalScale[axis] : m_LocalScale[axis] * size[axis] / now[axis];
            localScale = new(Kept(0), Kept(1), Kept(2));
        }
        if (!Owner!.IsInScene) return;
        GameObject.RefreshActivity([Owner]);
        World.Now.Physics.RefreshBelow(Owner);
    }

    /// <summary>A model's bones and meshes are not read, so each that is asked for is made, at its root.</summary>
    private Transform? ModelPart(string partName)
    {
        if (!Owner!.IsModel) return null;
        var part = new GameObject(new Transform()) { name = partName, IsModel = true };
        part.transform.SetParent(this, false);
        if (Owner.IsInScene) part.Enter();
        return part.transform;
    }

    private void Turn(Quaternion by, Space relativeTo)
    {
        if (relativeTo == Space.Self) localRotation *= by;
        else rotation = by * rotation;
    }

    /// <summary>A child's turn, as the negative scales of this and its ancestors mirror it.</summary>
    private Quaternion Mirrored(Quaternion turn)
    {
        var signs = Vector3.one;
        for (Transform? at = this; at is not null; at = at.father)
            signs.Scale(new(Mathf.Sign(at.m_LocalScale.x), Mathf.Sign(at.m_LocalScale.y), Mathf.Sign(at.m_LocalScale.z)));
        return new(turn.x * signs.y * signs.z, turn.y * signs.x * signs.z, turn.z * signs.x * signs.y, turn.w);
    }

    private Transform Known()
    {
        if (isKnown) return this;
        var local = Matrix4x4.TRS(m_LocalPosition, m_LocalRotation, m_LocalScale);
        toWorld = father is null ? local : father.localToWorldMatrix * local;
        worldRotation = father is null ? m_LocalRotation : father.rotation * father.Mirrored(m_LocalRotation);
        isKnown = true;
        return this;
    }

    /// <summary>Unity refuses a value that is not finite.</summary>
    private void Change(ref Vector3 field, Vector3 value)
    {
        if (field.Equals(value) || !value.IsFinite) return;
        field = value;
        Changed();
    }

    internal void Changed()
    {
        isKnown = false;
        hasChanged = true;
        if (Owner!.Followers is { } followers)
        {
            foreach (IFollowsTransform each in followers) each.NoteMoved();
        }
        foreach (Transform child in Children) child.Changed();
    }
}

/// <summary>Nothing is laid out, so it keeps its saved values.</summary>
public sealed class RectTransform : Transform
{
    [Serialization.FormerlySerializedAs("m_AnchoredPosition")] public Vector2 anchoredPosition;
    [Serialization.FormerlySerializedAs("m_SizeDelta")] public Vector2 sizeDelta;
    [Serialization.FormerlySerializedAs("m_AnchorMin")] public Vector2 anchorMin;
    [Serialization.FormerlySerializedAs("m_AnchorMax")] public Vector2 anchorMax;
    [Serialization.FormerlySerializedAs("m_Pivot")] public Vector2 pivot;

    public Rect rect => new(-sizeDelta * pivot, sizeDelta);
}
