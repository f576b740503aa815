using System.Collections.Generic;
using Feelbench;

namespace UnityEngine;

public readonly struct ContactPoint
{
    private readonly Contact contact;

    internal ContactPoint(Contact contact) => this.contact = contact;

    public Vector3 point => contact.Point;
    public Vector3 normal => contact.Normal;
    public float separation => contact.Gap;
    public Collider? thisCollider => contact.Own?.Component as Collider;
    public Collider? otherCollider => contact.Other?.Component as Collider;
}

/// <summary>It has one point for each pair of colliders.</summary>
public sealed class Collision
{
    private readonly Contact contact;

    internal Collision(Contact contact, bool touches) => (this.contact, contacts) = (contact, touches ? [new(contact)] : []);

    public ContactPoint[] contacts { get; }
    public int contactCount => contacts.Length;
    public Collider collider => (Collider)contact.Other.Component;
    public Rigidbody? rigidbody => collider.attachedRigidbody;
    public Component? body => rigidbody;
    public GameObject gameObject => rigidbody?.Owner ?? contact.Other.Owner;
    public Transform transform => gameObject.transform;
    public Vector3 relativeVelocity => contact.RelativeVelocity;

    public ContactPoint GetContact(int index) => contacts[index];
    public int GetContacts(ContactPoint[] contacts) => Results.Fill(contacts, this.contacts);
    public int GetContacts(List<ContactPoint> contacts) => Results.Fill(contacts, this.contacts);
    public System.Collections.IEnumerator GetEnumerator() => contacts.GetEnumerator();
}

public readonly struct ContactPoint2D
{
    private readonly Contact contact;

    internal ContactPoint2D(Contact contact) => this.contact = contact;

    public Vector2 point => contact.Point;
    public Vector2 normal => contact.Normal;
    public float separation => contact.Gap;
    public bool enabled => true;
    public Vector2 relativeVelocity => contact.RelativeVelocity;
    public Collider2D? collider => contact.Other?.Component as Collider2D;
    public Collider2D? otherCollider => contact.Own?.Component as Collider2D;
    public Rigidbody2D? rigidbody => collider?.attachedRigidbody;
    public Rigidbody2D? otherRigidbody => otherCollider?.attachedRigidbody;
}

public sealed class Collision2D
{
    private readonly Contact contact;

    internal Collision2D(Contact contact, bool touches) => (this.contact, contacts) = (contact, touches ? [new(contact)] : []);

    public ContactPoint2D[] contacts { get; }
    public int contactCount => contacts.Length;
    public bool enabled => true;
    public Collider2D collider => (Collider2D)contact.Other.Component;
    public Collider2D otherCollider => (Collider2D)contact.Own.Component;
    public Rigidbody2D? rigidbody => collider.attachedRigidbody;
    public Rigidbody2D? otherRigidbody => otherCollider.attachedRigidbody;
    public GameObject gameObject => rigidbody?.Owner ?? contact.Other.Owner;
    public Transform transform => gameObject.transform;
    public Vector2 relativeVelocity => contact.RelativeVelocity;

    public ContactPoint2D GetContact(int index) => contacts[index];
    public int GetContacts(ContactPoint2D[] contacts) => Results.Fill(contacts, this.contacts);
    public int GetContacts(List<ContactPoint2D> contacts) => Results.Fill(contacts, this.contacts);
}

internal static class Results
{
    /// <summary>An array takes as many as fit, and a list all.</summary>
    public static int Fill<T>(IList<T> results, IEnumerable<T> found)
    {
        if (results is List<T> list)
        {
            list.Clear();
            list.AddRange(found);
            return list.Count;
        }
        int count = 0;
        foreach (T each in found)
        {
            if (count < results.Count) results[count++] = each;
        }
        return count;
    }
}
