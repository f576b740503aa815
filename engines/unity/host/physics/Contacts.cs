using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>Two colliders that touch, as the first sees it: the normal points at that one.</summary>
internal readonly record struct Contact(Solid Own, Solid Other, Vector3 Point, Vector3 Normal, float Gap, Vector3 RelativeVelocity)
{
    public bool IsTrigger { get; private init; } = Own.Collider.IsTrigger || Other.Collider.IsTrigger;
    public Contact Reversed => this with { Own = Other, Other = Own, Normal = -Normal, RelativeVelocity = -RelativeVelocity };
    public (int, int) Key => Own.Id < Other.Id ? (Own.Id, Other.Id) : (Other.Id, Own.Id);
}

/// <summary>Finds what touches in each step, and sends the messages of collisions and triggers.</summary>
internal sealed class Contacts(bool isFlat)
{
    private static readonly string[] Messages =
        [.. from dims in new[] { "", "2D" } from kind in new[] { "Collision", "Trigger" } from phase in new[] { "Enter", "Stay", "Exit" } select $"On{kind}{phase}{dims}"];

    private Dictionary<(int, int), Contact> now = [], before = [];

    public IEnumerable<Contact> Of(Solid solid) =>
        now.Values.Where(each => each.Own == solid || each.Other == solid).Select(each => each.Own == solid ? each : each.Reversed);

    public void Find(PhysicsSpace space)
    {
        (before, now) = (now, before);
        now.Clear();
        foreach (Body body in space.Bodies)
        {
            foreach (Solid own in body.Solids) FindFor(own);
        }
        foreach (Solid own in space.Characters) FindFor(own);
    }

    public void Note(Solid own, Meeting met, Vector3 velocity)
    {
        var contact = new Contact(own, met.Solid, met.Point, met.Normal, met.Distance, (met.Solid.Body?.Velocity ?? default) - velocity);
        // A tilemap is one collider, and a body's own step knows best which of its sides holds it.
        if (!now.TryGetValue(contact.Key, out Contact known) || known.Own != own || known.Normal.y < met.Normal.y) now[contact.Key] = contact;
    }

    public void Report()
    {
        foreach (Contact contact in now.Values) Send(contact, before.ContainsKey(contact.Key) ? 1 : 0);
        foreach (Contact contact in before.Values)
        {
            // In 3D, a collider that is switched off leaves without a word.
            if (!now.ContainsKey(contact.Key) && (isFlat || (contact.Own.IsLive && contact.Other.IsLive))) Send(contact, 2);
        }
    }

    private void FindFor(Solid own)
    {
        float within = isFlat ? 0 : 2 * own.Space.Settings.m_DefaultContactOffset;
        foreach (Meeting met in own.Space.Find(own, default, within, own.Mask))
        {
            bool touches = own.Collider.IsTrigger || met.Solid.Collider.IsTrigger
                ? met.Distance <= 0
                : !met.Solid.IsOneWay && own.Body is { Settings.IsDynamic: true } or { Component: Rigidbody2D { useFullKinematicContacts: true } };
            if (!touches) continue;
            Note(own, met, own.Body?.Velocity ?? default);
            if (met.Solid.Component is Collider2D { usedByEffector: true }) Unmodelled.CheckEffector(own, met.Solid);
        }
    }

    private void Send(Contact contact, int phase)
    {
        string message = Messages[(isFlat ? 6 : 0) + (contact.IsTrigger ? 3 : 0) + phase];
        Tell(contact, message, phase);
        Tell(contact.Reversed, message, phase);
    }

    /// <summary>In 3D only its body hears of a collider's collisions.</summary>
    private void Tell(Contact contact, string message, int phase)
    {
        GameObject own = contact.Own.Owner;
        GameObject body = contact.Own.Body?.Component.Owner ?? own;
        if (!ReferenceEquals(own, body) && (isFlat || contact.IsTrigger)) Tell(own, contact, message, phase);
        Tell(body, contact, message, phase);
    }

    private void Tell(GameObject listener, Contact contact, string message, int phase)
    {
        for (int i = 0; listener.activeInHierarchy && i < listener.Components.Count; i++)
        {
            if (listener.Components[i] is not MonoBehaviour script || ScriptClass.Of(script.GetType()).Named(message).Length == 0) continue;
            object told = contact.IsTrigger ? contact.Other.Component : isFlat ? new Collision2D(contact, phase < 2) : new Collision(contact, phase < 2);
            World.Now.Scripts.Send(script, message, told);
        }
    }
}
