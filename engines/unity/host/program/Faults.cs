using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Feelbench;

/// <summary>Why a run gives no figures. `IsOver` says that the game has ended it by its own rules.</summary>
internal sealed class Refusal(Place place, string cause, bool isOver = false) : Exception(cause)
{
    public Place Place => place;
    public bool IsOver => isOver;

    /// <summary>Whether other objects, which a prefab lacks, might mend it.</summary>
    public bool MayNeedScene { get; init; }
}

/// <summary>What has gone wrong in a run. Exceptions and gaps are judged at its end, by whether the player's motion can depend on them.</summary>
internal sealed class Faults(World world)
{
    private readonly List<(Place[] Frames, string Message)> thrown = [];
    private readonly HashSet<(Type?, MethodBase?, int)> seen = [];
    private readonly bool[] isReached = new bool[world.Code.Facts.Gaps.Count];
    private readonly List<Gap> reached = [];
    private readonly List<(Animator Animator, int Id, Gap Gap)> unsetParameters = [];

    /// <summary>A script could catch an exception, so the run looks here after each frame.</summary>
    public Refusal? Ending { get; private set; }
    public List<(Place Place, string Message)> Warnings { get; } = [];
    public IEnumerable<Gap> Gaps => reached.Concat(unsetParameters.Where(each => !each.Animator.Has(each.Id)).Select(each => each.Gap));

    public Slice Slice
    {
        get
        {
            IEnumerable<Type> ScriptsOn(IEnumerable<GameObject> owners) => owners.SelectMany(each => each.Components).Select(each => each.GetType()).Where(each => each.Assembly == world.Code.Assembly);
            GameObject[] player = world.Player is null ? [] : [world.Player];
            return world.Code.Flow.SliceFor(ScriptsOn(player), ScriptsOn(player.SelectMany(each => each.Below(true))), world.Movers.Where(each => each.Assembly == world.Code.Assembly));
        }
    }

    public void End(string cause) => Ending ??= new(Here, $"{cause} at {world.Clock.Unscaled:0.##} s; end the run earlier, give other input, or use game.alone", true);
    public void Refuse(Place place, string cause) => Ending ??= new(place.File is null ? Here : place, cause);

    public void Warn(Place place, string message)
    {
        if (!Warnings.Contains((place, message))) Warnings.Add((place, message));
    }

    public void Threw(Exception error)
    {
        while (error is TypeInitializationException or TargetInvocationException or AggregateException && error.InnerException is { } inner) error = inner;
        if (error is OperationCanceledException) return;
        // Lines are slow to look up, and most exceptions come again in every frame.
        StackFrame? top = Array.Find(new StackTrace(error).GetFrames(), IsGames);
        if (!seen.Add((error.GetType(), top?.GetMethod(), top?.GetILOffset() ?? 0))) return;
        Place[] frames = PlacesIn(new(error, true));
        if (error is Hang) Ending = new(frames.FirstOrDefault(), error.Message);
        else if (frames.Length == 0) Refuse(default, $"the stand-in for Unity has failed: {error}");
        else thrown.Add((frames, $"{error.GetType().Name}: {error.Message.Split('\n')[0].TrimEnd('.', '\r')}"));
    }

    public void Reach(int index, Object? subject)
    {
        Gap gap = world.Code.Facts.Gaps[index];
        if (!isReached[index]) reached.Add(gap);
        isReached[index] = true;
        if (subject is null || !ReferenceEquals(subject as GameObject ?? (subject as Component)?.Owner, world.Player)) return;
        bool moves = subject is Rigidbody or Rigidbody2D or CharacterController ||
            (gap.SoundsLikeMotion && subject is Transform or GameObject or Collider or Collider2D or Missing { isActiveAndEnabled: true });
        if (moves) Ending ??= Needs(gap);
    }

    /// <summary>An animation may drive a parameter that no script sets.</summary>
    public void ReadAnimatorParameter(Animator animator, int id)
    {
        if (unsetParameters.Exists(each => ReferenceEquals(each.Animator, animator) && each.Id == id)) return;
        Place place = Here;
        unsetParameters.Add((animator, id, new(place.File ?? "", place.Line, place.Line, "an Animator's parameter that no script sets", "", false)));
    }

    /// <summary>Throws if the rows cannot be trusted, and else turns each exception into a warning.</summary>
    public void Judge()
    {
        if (thrown.Count + reached.Count + unsetParameters.Count == 0) return;
        (Slice slice, Flow flow, List<Statement> all) = (Slice, world.Code.Flow, world.Code.Facts.Statements);
        Gap[] needed = [.. Gaps.Where(gap => flow.At(gap.File, gap.Line, gap.LastLine).Any(slice.Statements.Contains))];
        if (needed.Length > 0) throw Needs(Array.Find(needed, gap => gap.Name != "") ?? needed[0]);

        bool Interrupts(Place frame) => flow.At(frame.File!, frame.Line, frame.Line).Any(at => slice.Statements.Any(each =>
            (all[each].Routine == all[at].Routine && each >= at) || (flow.TypeOf(all[each]) == flow.TypeOf(all[at]) && slice.OwnTypes.Contains(flow.TypeOf(all[at])))));
        foreach ((Place[] frames, string message) in thrown)
        {
            Gap? before = reached.Find(gap => gap.File == frames[0].File && gap.Name != "" && gap.Line <= frames[0].Line);
            string hint = before is null ? "" : $". Line {before.Line} uses {before.Name}, which is not modelled";
            if (world.Player is null || frames.Any(Interrupts)) throw new Refusal(frames[0], message + hint) { MayNeedScene = true };
            Warn(frames[0], $"{message}. The player's motion does not depend on this script, so the run goes on");
        }
    }

    private static Refusal Needs(Gap gap) => new(new(gap.File, gap.Line),
        $"the player's motion depends on {(gap.Name == "" ? "this line" : gap.Name)}, which is not modelled, or is from a package that is not in the project" +
        (gap.Error == "" ? "" : $" ({gap.Error.Split(" (are you missing")[0].Split(" and no accessible")[0]})"));

    /// <summary>The line of a script that has called the stand-in.</summary>
    private Place Here => PlacesIn(new(true)).FirstOrDefault();

    private bool IsGames(StackFrame frame) => frame.GetMethod()?.DeclaringType?.Assembly == world.Code.Assembly;
    private Place[] PlacesIn(StackTrace trace) => [.. trace.GetFrames().Where(each => IsGames(each) && each.GetFileLineNumber() > 0).Select(each => new Place(each.GetFileName(), each.GetFileLineNumber()))];
}
