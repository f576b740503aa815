using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Feelbench;

internal enum Callback { FixedUpdate, Update, LateUpdate }

/// <summary>Calls the scripts. As in Unity, one that throws loses the rest of that call, and the game goes on.</summary>
internal sealed class Scripts(World world) : SynchronizationContext
{
    private readonly List<(MonoBehaviour Script, int Order, Action Call)>[] phases = [[], [], []];
    private readonly HashSet<MonoBehaviour> listed = new(ReferenceEqualityComparer.Instance);
    private readonly List<MonoBehaviour> newcomers = [];
    private readonly List<Object> doomed = [];
    private readonly ConcurrentQueue<Action> posted = [];

    public Coroutines Coroutines { get; } = new(world);
    public Timers Timers { get; } = new(world);

    /// <summary>The script whose code this is, as far as that is known.</summary>
    public Object? Running { get; private set; }

    public void Run(Object? script, Action call)
    {
        Object? outer = Running;
        Running = script ?? outer;
        try
        {
            call();
        }
        catch (Exception error) when (error is not Refusal)
        {
            world.Faults.Threw(error);
        }
        finally
        {
            Running = outer;
        }
    }

    /// <summary>A message that is written as a coroutine is started as one.</summary>
    public void Send(Object script, string message, object? argument = null)
    {
        ScriptClass own = ScriptClass.Of(script.GetType());
        if (own.Named(message).Length > 0) Deliver(own, script, message, argument);
    }

    /// <summary>OnValidate often reaches for the editor, so what it throws is passed over.</summary>
    public void Validate(Object script)
    {
        if (script.GetType().Assembly != world.Code.Assembly) return;
        try
        {
            ScriptClass.Of(script.GetType()).Call(script, "OnValidate", null);
        }
        catch (Exception error) when (error is not (Refusal or Hang))
        {
        }
    }

    public void Enlist(MonoBehaviour script) => newcomers.Add(script);

    public void Destroy(Object? target, float delay)
    {
        if (target == null) return;
        if (delay > 0) Timers.Add(new(null, null, 0, () => Destroy(target, 0)), delay);
        else doomed.Add(target);
        if (ReferenceEquals(target, world.Player) && delay <= 0) world.Faults.End("the game destroys the player");
    }

    /// <summary>Between phases: ends what has been destroyed, and starts what has been made.</summary>
    public void Settle()
    {
        while (doomed.Count + newcomers.Count > 0)
        {
            Hooks.Turn();
            for (int i = 0; i < doomed.Count; i++) doomed[i].DestroyNow();
            if (doomed.Count > 0) Array.ForEach(phases, phase => phase.RemoveAll(each => each.Script.IsDestroyed));
            doomed.Clear();
            MonoBehaviour[] starting = [.. newcomers.OrderBy(each => each.WakingOrder)];
            newcomers.Clear();
            Array.ForEach(starting, Start);
        }
    }

    public void RunPhase(Callback phase)
    {
        Settle();
        foreach ((MonoBehaviour script, _, Action call) in phases[(int)phase])
        {
            if (script.IsLive) Run(script, call);
        }
    }

    public override void Post(SendOrPostCallback d, object? state) => posted.Enqueue(() => d(state));

    /// <summary>Goes on with the async methods that were waiting when it was called.</summary>
    public void ResumeTasks()
    {
        for (int left = posted.IsEmpty ? 0 : posted.Count; left > 0 && posted.TryDequeue(out Action? call); left--) Run(null, call);
    }

    private void Deliver(ScriptClass own, Object script, string message, object? argument) => Run(script, () =>
    {
        if (own.Call(script, message, argument) is IEnumerator routine && script is MonoBehaviour behaviour) Coroutines.Start(behaviour, routine, message);
    });

    private void Start(MonoBehaviour script)
    {
        if (!script.IsLive) return;
        if (!script.HasStarted)
        {
            script.HasStarted = true;
            Send(script, "Start");
        }
        if (script.IsDestroyed || world.Stage.HasTakenAway(script.Owner!) || !listed.Add(script)) return;
        ScriptClass own = ScriptClass.Of(script.GetType());
        foreach (Callback phase in Enum.GetValues<Callback>())
        {
            if (own.Bind(script, phase.ToString()) is { } call) phases[(int)phase].Insert(phases[(int)phase].FindLastIndex(each => each.Order <= own.Order) + 1, (script, own.Order, call));
        }
    }
}
