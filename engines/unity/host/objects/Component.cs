using System;
using System.Collections.Generic;
using Feelbench;

namespace UnityEngine;

public class Component : Object
{
    internal GameObject? Owner;

    public GameObject gameObject => IsDestroyed
        ? throw new MissingReferenceException($"the {GetType().Name} has been destroyed, but is still used")
        : Owner ?? throw new MissingReferenceException($"the {GetType().Name} is on no object");

    public Transform transform => gameObject.transform;

    public string tag
    {
        get => gameObject.tag;
        set => gameObject.tag = value;
    }

    /// <summary>Where it is in a file, for messages.</summary>
    internal Place Place => Source?.Place ?? Owner?.Source?.Place ?? default;

    internal bool IsActive => !IsDestroyed && Owner is { activeInHierarchy: true };
    internal virtual int WakingOrder => int.MinValue + 1;

    public bool CompareTag(string tag) => gameObject.CompareTag(tag);
    public T GetComponent<T>() => gameObject.GetComponent<T>();
    public Component? GetComponent(Type type) => gameObject.GetComponent(type);
    public Component? GetComponent(string type) => gameObject.GetComponent(type);
    public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
    public T[] GetComponents<T>() => gameObject.GetComponents<T>();
    public void GetComponents<T>(List<T> results) => gameObject.GetComponents(results);
    public Component[] GetComponents(Type type) => gameObject.GetComponents(type);
    public T GetComponentInChildren<T>(bool includeInactive = false) => gameObject.GetComponentInChildren<T>(includeInactive);
    public Component? GetComponentInChildren(Type t) => gameObject.GetComponentInChildren(t);
    public T GetComponentInParent<T>(bool includeInactive = false) => gameObject.GetComponentInParent<T>();
    public T[] GetComponentsInChildren<T>(bool includeInactive = false) => gameObject.GetComponentsInChildren<T>(includeInactive);
    public void GetComponentsInChildren<T>(List<T> results) => gameObject.GetComponentsInChildren(results);
    public void GetComponentsInChildren<T>(bool includeInactive, List<T> result) => gameObject.GetComponentsInChildren(includeInactive, result);
    public T[] GetComponentsInParent<T>(bool includeInactive = false) => gameObject.GetComponentsInParent<T>();
    public void SendMessage(string methodName, SendMessageOptions options) => SendMessage(methodName);
    public void SendMessage(string methodName, object? value = null, SendMessageOptions options = default) => gameObject.SendMessage(methodName, value);
    public void SendMessageUpwards(string methodName, SendMessageOptions options) => SendMessageUpwards(methodName);
    public void SendMessageUpwards(string methodName, object? value = null, SendMessageOptions options = default) => gameObject.SendMessageUpwards(methodName, value);
    public void BroadcastMessage(string methodName, SendMessageOptions options) => BroadcastMessage(methodName);
    public void BroadcastMessage(string methodName, object? parameter = null, SendMessageOptions options = default) => gameObject.BroadcastMessage(methodName, parameter);

    /// <summary>Called whenever it may have been switched on or off.</summary>
    internal virtual void RefreshActivity() { }

    internal virtual void End()
    {
        IsDestroyed = true;
        RefreshActivity();
    }

    internal override void DestroyNow()
    {
        if (IsDestroyed || this is Transform) return;
        End();
        Owner?.Components.Remove(this);
        World.Now.ForgetSearches();
    }
}

public class Behaviour : Component
{
    [SerializeField] private bool m_Enabled = true;

    public bool enabled
    {
        get => m_Enabled;
        set
        {
            if (m_Enabled == value) return;
            m_Enabled = value;
            RefreshActivity();
        }
    }

    public bool isActiveAndEnabled => m_Enabled && IsActive;
}
