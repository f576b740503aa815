using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>What the ground of an arena is, so that scripts take it for the level's.</summary>
internal sealed record Ground(int Layer = 0, string Tag = "Untagged", string Name = "Ground", Surface? Surface = null)
{
    public static Ground Read(Node saved) => new(saved["layer"].Int, saved["tag"].Text, saved["name"].Text,
        saved["surface"] is { IsList: true } own ? new(own[0].Float, own[1].Float, own[2].Int, own[3].Int) : null);

    public Record Write() => new()
    {
        ["layer"] = Layer,
        ["tag"] = Tag,
        ["name"] = Name,
        ["surface"] = Surface is { } own ? new double[] { own.Friction, own.Bounciness, own.FrictionCombine, own.BounceCombine } : null,
    };
}

/// <summary>How to stage the player: what a survey finds out, and every later job is given. A prefab may be played in a scene.</summary>
internal sealed record Plan(string Scene, string Prefab, string Code)
{
    /// <summary>Whether the prefab is put into the scene, which does not have it.</summary>
    public bool AddsPrefab { get; init; }

    /// <summary>The player's name or path. Empty until it is known.</summary>
    public string Player { get; init; } = "";
    public bool IsFlat { get; init; }
    public bool IsTopDown { get; init; }
    public Vector3 ToFeet { get; init; }
    public Ground Ground { get; init; } = new();

    /// <summary>Whether there is no level that can be played, so that the player stands on a plain floor.</summary>
    public bool NeedsFloor { get; init; }
    public List<Variable> Variables { get; init; } = [];

    public static Plan Read(Node saved) => new(saved["scene"].Text, saved["prefab"].Text, saved["code"].Text)
    {
        AddsPrefab = saved["adds_prefab"].Number != 0,
        Player = saved["player"].Text,
        IsFlat = saved["is_flat"].Number != 0,
        IsTopDown = saved["is_top_down"].Number != 0,
        ToFeet = Job.VectorOf(saved["to_feet"]),
        Ground = Ground.Read(saved["ground"]),
        NeedsFloor = saved["needs_floor"].Number != 0,
        Variables = [.. saved["variables"].Items.Select(Variable.Read)],
    };

    public Record Write() => new()
    {
        ["scene"] = Scene,
        ["prefab"] = Prefab,
        ["code"] = Code,
        ["adds_prefab"] = AddsPrefab,
        ["player"] = Player,
        ["is_flat"] = IsFlat,
        ["is_top_down"] = IsTopDown,
        ["to_feet"] = ToFeet,
        ["ground"] = Ground.Write(),
        ["needs_floor"] = NeedsFloor,
        ["variables"] = Variables.Select(each => each.Write()),
    };
}

/// <summary>One run, as lib/feelbench/game/unity/unity_game.cpp asks for it. Positions are the player's feet.</summary>
internal sealed record Job(Plan Plan, bool IsAlone = false)
{
    public double Hz { get; init; } = 60;
    public double? FixedHz { get; init; }
    public int Frames { get; init; }
    public int Seed { get; init; }
    public Dictionary<string, double> Values { get; init; } = [];
    public InputChange[] Input { get; init; } = [];
    public Vector3? Position { get; init; }
    public Vector3? Velocity { get; init; }
    public List<(Bounds Box, bool IsOneWay)>? Arena { get; init; }

    public static Vector3 VectorOf(Node list) => new(list[0].Float, list[1].Float, list[2].Float);

    public static Job Read(Node saved) => new(Plan.Read(saved["plan"]), saved["alone"].Number != 0)
    {
        Hz = saved["hz"].Number,
        FixedHz = saved["fixed_hz"].Number,
        Frames = saved["frames"].Int,
        Seed = saved["seed"].Int,
        Values = saved["values"].Items.ToDictionary(each => each["key"].Text, each => each["value"].Number),
        Input = [.. saved["input"].Items.Select(each => new InputChange(each[0].Int, each[1].Text, new(each[2].Float, each[3].Float)))],
        Position = saved.Has("position") ? VectorOf(saved["position"]) : null,
        Velocity = saved.Has("velocity") ? VectorOf(saved["velocity"]) : null,
        Arena = saved.Has("arena") ? [.. saved["arena"].Items.Select(each => (new Bounds((VectorOf(each[0]) + VectorOf(each[1])) / 2, VectorOf(each[1]) - VectorOf(each[0])), each[2].Number != 0))] : null,
    };
}
