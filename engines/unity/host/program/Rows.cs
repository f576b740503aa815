using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Feelbench;

/// <summary>Takes a row at the end of each frame: the feet, the velocity, three contacts, twelve numbers of the camera, and the variables.</summary>
internal sealed class Rows
{
    /// <summary>In metres: a body that scripts move by hand is on what is this near.</summary>
    private const float Touching = 0.03f;

    private readonly World world;
    private readonly Plan plan;
    private readonly GameObject player;
    private readonly CharacterController? controller;
    private readonly Body? body;
    private readonly List<Solid> solids;
    private readonly Func<object?>[] variables;
    private readonly List<double> numbers = [];
    private readonly Dictionary<string, int> texts = new() { [""] = 0 };
    private readonly float longestStride;
    private Vector3 marked, byHandInStep;

    public Rows(World world, Plan plan)
    {
        (this.world, this.plan, player) = (world, plan, world.Player!);
        controller = player.GetComponent<CharacterController>();
        body = player.Components.OfType<IRigidbody>().FirstOrDefault()?.Body;
        solids = SolidsOf(player);
        variables = [.. plan.Variables.Select(each => each.Bind(player))];
        longestStride = 3 * Math.Max(BoundsOf(player).size.y, 1);
        Mark();
    }

    public IEnumerable<string> Texts => texts.Keys;

    public static List<Solid> SolidsOf(GameObject player)
    {
        if (player.GetComponent<CharacterController>() is { } controller) return [controller.Solid];
        List<Solid> all = [.. player.GetComponentsInChildren<ICollider>().Where(each => each.IsOn).Select(each => each.Solid)];
        List<Solid> own = all.FindAll(each => !each.Collider.IsTrigger && (each.Body is null || ReferenceEquals(each.Body.Component.Owner, player)));
        return own.Count > 0 ? own : all.FindAll(each => ReferenceEquals(each.Owner, player));
    }

    public static Bounds BoundsOf(GameObject player) => SolidsOf(player).Select(each => each.Bounds).DefaultIfEmpty(new(player.transform.position, default)).Aggregate((all, one) =>
    {
        all.Encapsulate(one);
        return all;
    });

    /// <summary>Called before scripts run, so that what they move by hand counts towards the velocity.</summary>
    public void Mark() => marked = player.transform.position;

    public void NoteFixedUpdate() => byHandInStep = SinceMark() / (float)world.Clock.FixedDelta;

    public void Add()
    {
        Vector3 stepped = body is null ? default : body.Settings.Coasts && !body.WentToTarget ? body.Velocity : body.StepVelocity;
        Add(Flattened(player.transform.position + plan.ToFeet));
        Add(Flattened((stepped + byHandInStep) * (float)world.Clock.Scale + SinceMark() / (float)world.Clock.Frame));
        (bool floor, bool wall, bool ceiling) = Contacts();
        numbers.AddRange([floor && !plan.IsTopDown ? 1 : 0, wall ? 1 : 0, ceiling ? 1 : 0]);
        AddCamera();
        for (int i = 0; i < variables.Length; i++) AddVariable(variables[i](), plan.Variables[i].Size);
    }

    public void Save(string path)
    {
        using FileStream file = File.Create(path);
        file.Write(MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(numbers)));
    }

    private Vector3 Flattened(Vector3 vector) => plan.IsFlat ? (Vector2)vector : vector;

    /// <summary>A leap is a teleport, and no speed.</summary>
    private Vector3 SinceMark() => !player.IsDestroyed && player.transform.position - marked is var shift && shift.magnitude < longestStride ? shift : default;

    private (bool, bool, bool) Contacts()
    {
        if (controller is { enabled: true })
            return (controller.isGrounded, controller.collisionFlags.HasFlag(CollisionFlags.Sides), controller.collisionFlags.HasFlag(CollisionFlags.Above));
        Native.Moved moved = body is { Settings.IsDynamic: true } ? body.Moved : default;
        (bool floor, bool wall, bool ceiling) = (moved.Floor != 0, moved.Wall != 0, moved.Ceiling != 0);
        if (floor || body is { Settings: { IsDynamic: true, GravityScale: not 0, Freedom.y: 1 } }) return (floor, wall, ceiling);
        foreach (Solid own in solids)
        {
            foreach (Meeting met in own.Near(Touching))
            {
                if (met.Solid.Collider.IsTrigger || met.Solid.Owner.transform.IsChildOf(player.transform)) continue;
                (floor, wall, ceiling) = (floor || met.Normal.y > 0.7f, wall || Math.Abs(met.Normal.y) <= 0.7f, ceiling || met.Normal.y < -0.7f);
            }
        }
        return (floor, wall, ceiling);
    }

    private void AddCamera()
    {
        Camera? camera = Camera.main ?? Camera.First(false);
        if (camera is null || world.Stage.HasAdded(camera.Owner!) || camera.Owner!.Components.Exists(IsCinemachine))
        {
            for (int i = 0; i < 12; i++) numbers.Add(double.NaN);
            return;
        }
        // In 2D the player is at a depth of 0 in the rows, wherever it is in the scene.
        Transform eye = camera.transform;
        Vector2 half = camera.Half * (plan.IsFlat && !camera.orthographic ? Math.Abs(player.transform.position.z - eye.position.z) : 1);
        Add(Flattened(eye.position));
        Add(eye.right);
        Add(eye.up);
        numbers.AddRange([half.x, half.y, camera.orthographic || plan.IsFlat ? 0 : 1]);
    }

    public static bool IsCinemachine(Component each) => each is Missing { enabled: true, Source: { } saved } && (saved.Node.Has("m_DefaultBlend") || saved.Node.Has("DefaultBlend"));

    private void Add(Vector3 vector) => numbers.AddRange([vector.x, vector.y, vector.z]);

    private void AddVariable(object? value, int size)
    {
        if (size == 0)
        {
            string text = value switch { null => "", string or Enum => value.ToString()!, _ => value.GetType().Name };
            numbers.Add(texts.TryGetValue(text, out int known) ? known : texts[text] = texts.Count);
            return;
        }
        Vector3 parts = value switch { Vector3 own => own, Vector2 own => own, _ => default };
        for (int i = 0; i < size; i++)
        {
            double number = size > 1 ? parts[i] : value switch { float own => own, bool own => own ? 1 : 0, int own => own, double own => own, _ => 0 };
            // Scripts start timers at infinity, which a trace cannot hold.
            numbers.Add(double.IsNaN(number) ? 0 : Math.Clamp(number, float.MinValue, float.MaxValue));
        }
    }
}
