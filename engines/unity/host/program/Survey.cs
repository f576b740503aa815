using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Feelbench;

/// <summary>Plays a scene's first moments, to learn about the player: in its level, with no level, and with other values.</summary>
internal sealed class Survey(Project project, Plan plan, bool isAlone)
{
    /// <summary>Enough for a fixed step and for each Update, and then for a fall to show.</summary>
    private const int FirstFrames = 3, LaterFrames = 27;

    private readonly Watcher watcher = new();
    private readonly Record answer = [];
    private readonly List<string> warnings = [];
    private Dictionary<string, Parameter> parameters = [];
    private Slice slice = null!;
    private HashSet<string> cameraClasses = [];

    private GameCode Code => GameCode.Of(project, plan.Code);

    public (Record Answer, Rows Rows) Take(string? warning)
    {
        if (warning is not null) warnings.Add($"{project.Show(default)}: {warning}");
        Rows rows = PlayInLevel();
        answer["parameters"] = DescribeParameters().ToArray();
        plan = plan with { IsTopDown = plan.IsFlat && !Falls() };
        answer["plan"] = plan.Write();
        answer["scene"] = plan.Prefab == "" ? plan.Scene : plan.Prefab;
        answer["node"] = plan.Player;
        answer["dims"] = plan.IsFlat ? 2 : 3;
        answer["top_down"] = plan.IsTopDown;
        answer["fixed_hz"] = project.Settings.FixedHz;
        answer["variables"] = plan.Variables.Select(each => each.Write());
        answer["warnings"] = warnings;
        answer["statements"] = DescribeStatements();
        answer["files"] = project.FilesRead.Order(StringComparer.Ordinal).ToArray();
        return (answer, rows);
    }

    private Rows PlayInLevel()
    {
        using var run = new Run(project, new(plan, isAlone), watcher);
        World world = run.World;
        run.Begin();
        GameObject player = world.Player!;
        world.Physics.Flat.Sync();
        world.Physics.Deep.Sync();
        Bounds bounds = Rows.BoundsOf(player);
        bool isFlat = Rows.SolidsOf(player).FirstOrDefault()?.Space.IsFlat ?? player.Components.OfType<IRigidbody>().FirstOrDefault()?.Body.Space.IsFlat ??
            (player.GetComponentInChildren<SpriteRenderer>() is not null || Camera.main?.orthographic == true);
        Vector3 toFeet = bounds.center with { y = bounds.min.y } - player.transform.position;
        plan = plan with { Player = Players.PathOf(player), IsFlat = isFlat, ToFeet = isFlat ? (Vector2)toFeet : toFeet };
        answer["size"] = isFlat ? bounds.size with { z = 0 } : bounds.size;
        List<Ground> below = Grounds.Below(world, isFlat);
        Unmodelled.CheckComponents(player);
        if (world.Faults.Ending is { } atOnce)
        {
            world.Faults.Judge();
            throw atOnce;
        }

        run.Play(FirstFrames);
        if (player.IsDestroyed) throw world.Faults.Ending!;
        Unmodelled.CheckScripts(player);
        (slice, cameraClasses) = (world.Faults.Slice, Flow.NamesOf(watcher.CameraMovers));
        var found = new Parameters(world, isFlat, Counts);
        parameters = found.All;
        HashSet<int> assigned = [.. Code.Facts.Statements.SelectMany(each => each.Assigns)];
        plan = plan with { Variables = Variable.Of(player, Code.Assembly, field => assigned.Contains(found.SymbolOf(field))) };

        run.Play(LaterFrames);
        world.Faults.Judge();
        if (plan.Scene == "") CheckSingletons();
        if (!player.IsDestroyed) plan = plan with { Ground = Grounds.Choose(world, below, watcher, Code.Flow.In(slice.OwnRoutines)) };
        plan = plan with { NeedsFloor = plan.Scene == "" };
        if (world.Clock.Scale == 0) world.Faults.Warn(default, "the game starts paused, with Time.timeScale at 0");
        foreach (Place lost in project.Prefabs.Lost.Take(3)) world.Faults.Warn(lost, "this object's prefab is not in the project, so any colliders that it has are missing");
        warnings.AddRange(world.Faults.Warnings.Select(each => $"{project.Show(each.Place)}: {each.Message}"));
        answer["inputs"] = Inputs.Describe(world, watcher, Code.Flow.In(slice.OwnRoutines).Concat(slice.Statements.Select(i => Code.Facts.Statements[i])));
        answer["inert"] = DescribeInert(world);
        return run.Rows!;
    }

    /// <summary>Whether the values of a script that is not the player's are wanted.</summary>
    private bool Counts(HashSet<string> classes) => slice.Symbols.Any(each => !Code.Facts.Symbols[each].IsLocal && classes.Contains(Code.Facts.Symbols[each].Type)) ||
        Code.Facts.Scripts.Exists(each => classes.Contains(each.Class) && cameraClasses.Contains(each.Class));

    /// <summary>A prefab that asks whether its manager exists would otherwise just stand still.</summary>
    private void CheckSingletons()
    {
        foreach (Symbol symbol in slice.Symbols.Select(each => Code.Facts.Symbols[each]).Where(each => !each.IsLocal))
        {
            const BindingFlags statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
            if (Code.Assembly.GetType(symbol.Type) is not { ContainsGenericParameters: false } type || !type.IsAssignableTo(typeof(Component))) continue;
            if ((type.GetField(symbol.Name, statics) ?? type.GetField($"<{symbol.Name}>k__BackingField", statics)) is { } field && field.FieldType == type && field.GetValue(null) is null && !slice.OwnTypes.Contains(symbol.Type))
                throw new Refusal(new(plan.Prefab), $"its motion depends on {type.Name}.{symbol.Name}, which only a scene sets") { MayNeedScene = true };
        }
    }

    private bool Falls()
    {
        if (watcher.GroundMasks.Count > 0 && Code.Flow.In(slice.OwnRoutines).Any(each => each.ReadWords.Any(word => word.Contains("ground", StringComparison.OrdinalIgnoreCase)))) return true;
        using var run = new Run(project, new(plan with { Variables = [] }) { Arena = [] });
        run.Begin();
        GameObject player = run.World.Player!;
        run.Play(FirstFrames);
        float height = player.IsDestroyed ? 0 : player.transform.position.y;
        run.Play(LaterFrames);
        return player.IsDestroyed || player.transform.position.y < height - 0.05f;
    }

    /// <summary>A run with each number changed shows which ones the game overwrites, so that setting them would do nothing.</summary>
    private IEnumerable<Record> DescribeParameters()
    {
        Dictionary<string, double> tried = parameters.Values.Where(each => each is { Kind: ValueKind.Real, Refusal: "", Site.IsFormula: false }).ToDictionary(each => each.Site.Key, each => each.Site.Value * 1.03125 + 1.0 / 1024);
        using var run = new Run(project, new(plan with { Variables = [] }, isAlone) { Values = tried });
        run.Begin();
        run.Play(FirstFrames);
        Dictionary<string, Parameter> after = run.World.Player!.IsDestroyed ? [] : new Parameters(run.World, plan.IsFlat, Counts).All;
        List<Statement> all = Code.Facts.Statements;
        ILookup<int, Statement> assigners = all.SelectMany(each => each.Assigns.Select(symbol => (symbol, each))).ToLookup(each => each.symbol, each => each.each);
        HashSet<int> read = [.. all.SelectMany(each => each.Reads)];
        HashSet<string> scripts = [.. Code.Facts.Scripts.Select(each => each.Class)];
        foreach (Parameter each in parameters.Values)
        {
            Site site = each.Site;
            // What one subclass assigns says nothing of another.
            bool IsOthers(Statement line) => Code.Assembly.GetType(Code.Flow.TypeOf(line)) is { } type && !each.Classes.Contains(Code.Flow.TypeOf(line)) && Flow.NamesOf([type]).Contains(Code.Facts.Symbols[each.Symbol].Type);
            Statement[] changes = [.. assigners[each.Symbol].Where(line => !(line.File == site.Place.File && line.Line == site.Place.Line) && !IsOthers(line))];
            (double given, double now) = tried.TryGetValue(site.Key, out double value) && after.TryGetValue(site.Key, out Parameter? other) ? (value, other.Now) : (site.Value, each.Now);
            bool differs = Math.Abs((float)given - now) > 1e-6 * Math.Abs(given);
            string refusal = each.Refusal;
            if (differs && !changes.Any(line => line.Reads.Contains(each.Symbol)))
                refusal = changes is [var first, ..] ? $"{project.Show(new(first.File, first.Line))} overwrites it" : "a script overwrites it as the game starts";
            yield return new()
            {
                ["key"] = site.Key,
                ["names"] = each.Names,
                ["rank"] = each.Rank,
                ["value"] = site.Value,
                ["type"] = (int)each.Kind,
                ["is_state"] = changes.Any(line => Code.Facts.Symbols[line.Routine].Name is not ("OnValidate" or ".ctor" or "Reset") && !(line.Reads.Contains(each.Symbol) && Code.Facts.Symbols[line.Routine].Name is "Awake" or "Start")),
                ["is_read"] = each.Symbol < 0 ? each.Rank == 2 && site.Value != 0 : slice.Symbols.Contains(each.Symbol) || (read.Contains(each.Symbol) && each.Classes.Any(type => scripts.Contains(type) && cameraClasses.Contains(type))),
                ["refusal"] = refusal,
                ["kind"] = (int)site.Kind,
                ["file"] = site.Place.File,
                ["line"] = site.Place.Line,
                ["begin"] = site.Begin,
                ["end"] = site.End,
                ["before"] = site.Before,
                ["after"] = site.After,
                ["is_formula"] = site.IsFormula,
            };
        }
    }

    /// <summary>For the audit. A camera's script has its own `pos` and `facing`.</summary>
    private IEnumerable<Record> DescribeStatements()
    {
        HashSet<string> cameras = [.. cameraClasses.Except(slice.OwnTypes)];
        HashSet<int> perFrame = Code.Flow.ReachedFrom([.. slice.OwnTypes, .. cameras], name => name is "Update" or "LateUpdate");
        foreach (Statement each in Code.Flow.In(slice.OwnRoutines.Union(Code.Flow.ReachedFrom(cameras))).Where(each => Code.Facts.Symbols[each.Routine].IsLocal))
        {
            bool isCameras = cameras.Contains(Code.Flow.TypeOf(each));
            string Owned(string word) => isCameras && word.Split('.')[0] is "pos" or "facing" ? "camera." + word : word;
            yield return new()
            {
                ["file"] = each.File,
                ["line"] = each.Line,
                ["writes"] = each.WriteWords.Select(Owned),
                ["reads"] = each.ReadWords.Select(Owned),
                ["per_frame"] = perFrame.Contains(each.Routine),
            };
        }
    }

    /// <summary>What is on the player or the camera and does nothing, and what the scripts have skipped.</summary>
    private List<string> DescribeInert(World world)
    {
        IEnumerable<GameObject> watched = (world.Player!.IsDestroyed ? [] : world.Player.Below(true)).Concat(Camera.main is { } camera ? [camera.Owner!] : []);
        IEnumerable<string> components = watched.SelectMany(each => each.Components).Where(each => each is Animator or AudioSource or ParticleSystem || each.GetType() == typeof(Missing) || Missing.IsStub(each.GetType()))
            .Select(each => each is not Missing missing ? each.GetType().Name : missing.Kind != "" ? missing.Kind
                : Rows.IsCinemachine(each) ? "Cinemachine, so the camera is not traced" : $"a package's script on {each.name} ({project.Show(each.Place)})")
            .Where(each => !each.EndsWith("Renderer", StringComparison.Ordinal) && each is not ("MeshFilter" or "FlareLayer" or "Behaviour" or "SortingGroup"));
        return [.. components.Distinct(), .. world.Faults.Gaps.Where(each => each.Name != "").DistinctBy(each => each.Name).Select(each => $"{each.Name} ({project.Show(new(each.File, each.Line))})")];
    }
}
