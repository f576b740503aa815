using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>Finds the player, puts it where the job says, and swaps the level for an arena.</summary>
internal sealed class Stage(World world, Job job)
{
    private const float FloorReach = 1000;

    private readonly HashSet<GameObject> added = new(ReferenceEqualityComparer.Instance);

    public GameObject? Player { get; private set; }
    public bool IsArena { get; } = job.Arena is not null || job.Plan.NeedsFloor;

    public bool ExploresLevel => !IsArena && job.Input.Length > 0;

    /// <summary>The first of the level's colliders whose shape is not known.</summary>
    public Refusal? Unreadable { get; private set; }

    /// <summary>Whether it was made here, and is no part of the game.</summary>
    public bool HasAdded(GameObject each) => added.Contains(each);

    /// <summary>Whether an object's colliders and body take part.</summary>
    public bool Admits(GameObject each) => IsArena ? IsPlayers(each) || added.Contains(each) : !HasTakenAway(each);

    /// <summary>Whether it is of another character or rigid body, whose scripts then only start.</summary>
    public bool HasTakenAway(GameObject each)
    {
        if (!(job.IsAlone || job.Arena is not null) || Player is null || IsPlayers(each)) return false;
        GameObject? body = each.Above().FirstOrDefault(owner => owner.Components.Exists(part => part is CharacterController or IRigidbody { IsDynamic: true } or Missing { Kind: "NavMeshAgent" }));
        return body is not null && !Player.transform.IsChildOf(body.transform) && body.GetComponentInChildren<Camera>() is null;
    }

    public void NoteUnreadable(Component collider, string cause)
    {
        if (((ICollider)collider).IsTrigger) return;
        Unreadable ??= new(collider.Place, $"the shape of {collider.name}'s {collider.GetType().Name} is not known: {cause}");
        if (IsPlayers(collider.Owner!)) world.Faults.Refuse(Unreadable.Place, Unreadable.Message);
    }

    public void NoteSpawned(GameObject top) => Look(top.Below(true));

    /// <summary>Before anything wakes.</summary>
    public void Set()
    {
        Look(world.Objects);
        if (world.Scenes.Count == 0 && world.OfType(typeof(Camera)).Count == 0)
        {
            GameObject camera = Add("Main Camera", (Player?.transform.position ?? default) + new Vector3(0, job.Plan.IsFlat ? 0 : 1, -10));
            camera.tag = "MainCamera";
            camera.AddComponent<Camera>().orthographic = job.Plan.IsFlat;
        }
        foreach ((Bounds box, bool isOneWay) in job.Arena ?? []) AddGround(box, isOneWay);
    }

    /// <summary>After Start, which may have moved the player.</summary>
    public void Finish()
    {
        Place();
        if (job.Arena is null && job.Plan is { NeedsFloor: true, IsTopDown: false })
        {
            Vector3 feet = Player!.transform.position + job.Plan.ToFeet;
            float top = feet.y - (Player.GetComponent<CharacterController>()?.skinWidth ?? 0.02f);
            if (world.Scenes.Count == 0) top = Mathf.Min(top, 0);
            AddGround(new(feet with { y = top - 5 }, new(2 * FloorReach, 10, 2 * FloorReach)), false);
        }
        if (job.Velocity is not { } velocity) return;
        if (Player!.Components.Find(each => each is IRigidbody) is IRigidbody own) own.Body.Velocity = velocity;
        else if (velocity != default) throw new Refusal(Player.Source?.Place ?? default, $"{Player.name} has no rigid body, so its scripts alone keep its velocity, and the scenario cannot give it one");
    }

    private bool IsPlayers(GameObject each) => Player is not null && each.transform.IsChildOf(Player.transform);

    private void Look(List<GameObject> among)
    {
        if (Player is not null || Players.Find(among, job.Plan, world) is not { } found) return;
        Player = found;
        Place();
    }

    /// <summary>A camera goes along, as its script may measure how far away it is.</summary>
    private void Place()
    {
        if (job.Position is not { } feet) return;
        Transform own = Player!.transform;
        Vector3 shift = feet - job.Plan.ToFeet - own.position;
        if (job.Plan.IsFlat) shift.z = 0;
        foreach (Transform rig in world.OfType(typeof(Camera)).Select(each => ((Camera)each).transform).Where(each => !each.IsChildOf(own)).Select(each => own.IsChildOf(each.root) ? each : each.root).Distinct())
            rig.position += shift;
        own.position = (feet - job.Plan.ToFeet) with { z = own.position.z + shift.z };
        world.Physics.Flat.Sync();
        world.Physics.Deep.Sync();
    }

    private GameObject Add(string name, Vector3 position)
    {
        var made = new GameObject(name);
        added.Add(made);
        made.transform.position = position;
        return made;
    }

    private void AddGround(Bounds box, bool isOneWay)
    {
        Ground ground = job.Plan.Ground;
        GameObject made = Add(ground.Name, box.center);
        (made.layer, made.tag) = (ground.Layer, ground.Tag);
        if (!job.Plan.IsFlat)
        {
            BoxCollider solid = made.AddComponent<BoxCollider>();
            solid.size = box.size;
            if (ground.Surface is { } own)
                solid.sharedMaterial = new() { dynamicFriction = own.Friction, bounciness = own.Bounciness, frictionCombine = (PhysicsMaterialCombine)own.FrictionCombine, bounceCombine = (PhysicsMaterialCombine)own.BounceCombine };
            return;
        }
        BoxCollider2D flat = made.AddComponent<BoxCollider2D>();
        (flat.size, flat.usedByEffector) = (box.size, isOneWay);
        if (ground.Surface is { } surface) flat.sharedMaterial = new() { friction = surface.Friction, bounciness = surface.Bounciness };
        if (isOneWay) made.AddComponent<PlatformEffector2D>();
    }
}
