using System;
using System.Collections.Generic;
using UnityEngine;

namespace Feelbench;

/// <summary>Notes, during a survey, what scripts ask for.</summary>
internal sealed class Watcher
{
    public HashSet<string> Inputs { get; } = [];

    /// <summary>The layer masks with which the player's scripts look below it.</summary>
    public HashSet<int> GroundMasks { get; } = [];
    public HashSet<Type> CameraMovers { get; } = [];

    public void NoteInput(string key) => Inputs.Add(key);

    public void NoteMoved(GameObject moved, UnityEngine.Object script)
    {
        if (Camera.main?.transform.IsChildOf(moved.transform) == true) CameraMovers.Add(script.GetType());
    }

    public void NoteQuery(Vector3 origin, Vector3 direction, int mask)
    {
        World world = World.Now;
        if (world.Player is not { activeInHierarchy: true } player || (world.Scripts.Running as Component)?.Owner?.transform.IsChildOf(player.transform) != true) return;
        Bounds own = Rows.BoundsOf(player);
        if (direction == default ? origin.y >= own.center.y - own.extents.y / 2 : direction.y > -0.7f) return;
        GroundMasks.Add(mask);
    }
}
