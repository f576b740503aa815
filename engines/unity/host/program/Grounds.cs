using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>Works out what the player takes for ground, since most controllers see it on one layer only, or by its tag.</summary>
internal static class Grounds
{
    /// <summary>In the level: what the player starts over, if anything.</summary>
    public static List<Ground> Below(World world, bool isFlat)
    {
        GameObject player = world.Player!;
        Bounds own = Rows.BoundsOf(player);
        PhysicsSpace space = isFlat ? world.Physics.Flat : world.Physics.Deep;
        return [.. space.Find(Shape.Ball(Math.Min(own.extents.x, own.extents.y) / 2), own.center, Vector3.down, 200, -1)
            .Where(met => !met.Solid.Collider.IsTrigger && !met.Inside && !met.Solid.Owner.transform.IsChildOf(player.transform) && met.Solid.Body?.Settings.IsDynamic != true)
            .Select(met => new Ground(met.Solid.Owner.layer, met.Solid.Owner.tag, met.Solid.Owner.name, met.Solid.Collider.Surface))];
    }

    public static Ground Choose(World world, List<Ground> below, Watcher watcher, IEnumerable<Statement> ownStatements)
    {
        GameObject player = world.Player!;
        int[] masks = [.. watcher.GroundMasks.Count > 0 ? watcher.GroundMasks : NamedMasks(player)];
        int solid = Rows.SolidsOf(player).Select(each => each.Mask).DefaultIfEmpty(-1).Aggregate((all, one) => all | one);
        int Merit(int layer) => 2 * masks.Count(mask => (mask >> layer & 1) != 0) + (solid >> layer & 1);
        int most = Enumerable.Range(0, 32).Max(Merit);
        // A mask for water or for ladders looks down too, so the level's own floor need not be in all of them.
        if ((below.Find(each => Merit(each.Layer) == most) ?? below.Find(each => Merit(each.Layer) >= 2)) is { } found) return found;

        string[] texts = [.. ownStatements.SelectMany(each => each.Texts)];
        int best = Enumerable.Range(0, 32).Where(layer => Merit(layer) == most).OrderBy(layer => Rank(LayerMask.LayerToName(layer))).ThenBy(layer => layer == player.layer && layer != 0).First();
        IEnumerable<string> tags = world.Project.Settings.Tags.Length > 0 ? world.Project.Settings.Tags.Where(texts.Contains) : texts.Where(each => !each.Contains(' ') && !each.Contains("ed"));
        return new(best, tags.Where(tag => Rank(tag) < 9).OrderBy(Rank).FirstOrDefault("Untagged"));
    }

    private static int Rank(string name) => name.ToLowerInvariant() switch
    {
        "ground" => 0,
        "floor" => 1,
        var other when other.Contains("background") => 9,
        var other when other.Contains("ground") || other.Contains("floor") => 2,
        var other when other.Contains("terrain") || other.Contains("solid") || other.Contains("platform") => 3,
        _ => 9,
    };

    /// <summary>Some scripts look for ground only when a button is pressed.</summary>
    private static IEnumerable<int> NamedMasks(GameObject player) =>
        from script in player.GetComponentsInChildren<MonoBehaviour>()
        from field in SerializedField.AllFields(script.GetType())
        where field.FieldType == typeof(LayerMask)
        group (int)(LayerMask)field.GetValue(script)! by Rank(field.Name) < 9 into masks
        orderby !masks.Key
        select masks.First();
}
