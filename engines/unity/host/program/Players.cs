using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;

namespace Feelbench;

/// <summary>Tells which object is the player.</summary>
internal static class Players
{
    /// <summary>Null if none of these is.</summary>
    public static GameObject? Find(List<GameObject> among, Plan plan, World world)
    {
        if (plan.Prefab != "" && plan.Scene != "") among = among.FindAll(each => each.Above().Any(owner => IsFrom(owner, plan.Prefab, world)));
        if (plan.Player != "")
        {
            string wanted = "/" + plan.Player.Trim('/');
            return among.Where(each => ("/" + PathOf(each)).EndsWith(wanted, StringComparison.Ordinal) || each.name == plan.Player)
                .OrderBy(each => !IsOn(each)).ThenBy(each => "/" + PathOf(each) != wanted).ThenBy(each => !HasBody(each)).Select(BodyIn).FirstOrDefault();
        }
        IGrouping<int, GameObject>? best = among.Where(IsOn).GroupBy(each => Likeness(each, plan, world)).MaxBy(each => each.Key);
        if (best is null || best.Key == 0) return plan.Scene == "" && among.Count > 0 ? BodyIn(among[0]) : null;
        return best.Count() == 1 || plan.Scene == "" ? best.First()
            : throw new Refusal(new(plan.Scene), $"several objects could be the player; name one with --node: {string.Join(", ", best.Take(12).Select(PathOf))}");
    }

    public static string PathOf(GameObject each) => each.Path.Replace("(Clone)", "");

    /// <summary>For a message, when the player is not found.</summary>
    public static string Suggest(World world) =>
        string.Join(", ", world.Objects.Where(each => HasBody(each) || each.Components.Exists(part => part.GetType().Assembly == world.Code.Assembly)).OrderBy(each => !HasBody(each)).Select(PathOf).Distinct().Take(12));

    private static bool IsOn(GameObject each) => each.Above().All(owner => owner.activeSelf);
    private static bool HasBody(GameObject each) => each.Components.Exists(part => part is CharacterController or IRigidbody);

    /// <summary>Where a rig holds the player beside its camera, the rig itself never moves.</summary>
    private static GameObject BodyIn(GameObject named) =>
        !named.Components.Exists(part => part is IRigidbody or ICollider) && named.Below(false).FindAll(HasBody) is [var only] ? only : named;

    /// <summary>A variant's objects are saved in the prefab that it varies.</summary>
    private static bool IsFrom(GameObject each, string prefab, World world) =>
        each.Source is { } own && world.Code.BlueprintOf(prefab, true).Objects is [var top, ..] && own.Place == top.Saved.Place;

    private static int Likeness(GameObject each, Plan plan, World world)
    {
        bool hasBody = HasBody(each), isTagged = each.tag == "Player";
        Type[] ScriptsOn(IEnumerable<GameObject> owners) => [.. owners.SelectMany(owner => owner.Components).Select(part => part.GetType()).Where(type => type.Assembly == world.Code.Assembly || type == typeof(PlayerInput))];
        if (!hasBody && (each.transform is RectTransform || each.GetComponent<Camera>() is not null || !world.Code.Flow.MovesAnything(ScriptsOn([each]), Effect.MovesSelf))) return 0;
        Type[] scripts = ScriptsOn(hasBody ? each.Below(false) : [each]);
        bool readsInput = scripts.Any(type => type == typeof(PlayerInput) || world.Code.Flow.ReadsInput(type));
        bool isNamed = each.name.Contains("player", StringComparison.OrdinalIgnoreCase) && scripts.Length > 0;
        bool isSolid = hasBody || each.Components.Exists(part => part is ICollider);
        if (!(isTagged || isNamed || plan.Prefab != "" || (readsInput && each.GetComponentInChildren<Camera>() is null | isSolid))) return 0;
        return 1 + (isTagged ? 4 : 0) + (readsInput ? 4 : 0) + (isSolid ? 3 : 0) + (hasBody ? 1 : 0) + (isNamed ? 2 : 0);
    }
}
