using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;

namespace Feelbench;

internal sealed class Coroutines(World world)
{
    private readonly List<Coroutine> waiting = [];

    public enum Moment { AfterFixedStep, AfterUpdate, EndOfFrame }

    /// <summary>It runs at once, up to its first yield.</summary>
    public Coroutine? Start(MonoBehaviour? script, IEnumerator routine, string? name)
    {
        if (script is { IsActive: false }) return null;
        var started = new Coroutine(script, routine, name);
        waiting.Add(started);
        Advance(started);
        return started;
    }

    public void Stop(Predicate<Coroutine> chosen) => waiting.FindAll(chosen).ForEach(each => each.Stop());

    public void Resume(Moment moment)
    {
        if (waiting.Count == 0) return;
        for (int i = 0, count = waiting.Count; i < count; i++)
        {
            if (!waiting[i].IsDone && IsDue(waiting[i], moment)) Advance(waiting[i]);
        }
        waiting.RemoveAll(each => each.IsDone);
    }

    private bool IsDue(Coroutine coroutine, Moment moment)
    {
        (object? value, int frame, double time) = coroutine.Yielded;
        if (value is WaitForFixedUpdate or WaitForEndOfFrame) return moment == (value is WaitForFixedUpdate ? Moment.AfterFixedStep : Moment.EndOfFrame);
        return moment == Moment.AfterUpdate && world.Clock.FrameCount > frame && value switch
        {
            WaitForSeconds wait => Clock.Reached(world.Clock.Time, time + wait.Seconds),
            Coroutine => false,
            UnityEngine.SceneManagement.AsyncOperation loading => loading.isDone,
            _ => true,
        };
    }

    private void Advance(Coroutine coroutine)
    {
        bool yielded = false;
        world.Scripts.Run(coroutine.Script, () =>
        {
            while (!yielded && !coroutine.IsDone && coroutine.Nested.TryPeek(out IEnumerator? top))
            {
                if (!top.MoveNext()) coroutine.Nested.Pop();
                else if (top.Current is IEnumerator inner) coroutine.Nested.Push(inner);
                else if (top.Current is not Coroutine { IsDone: true }) (yielded, coroutine.Yielded) = (true, (top.Current, world.Clock.FrameCount, Time.timeAsDouble));
            }
        });
        if (yielded) return;
        bool wasStopped = coroutine.IsDone;
        coroutine.Stop();
        if (!wasStopped) waiting.FindAll(each => each.Yielded.Value == coroutine && !each.IsDone).ForEach(Advance);
    }
}

/// <summary>What Invoke, and Destroy with a delay, have put off.</summary>
internal sealed class Timers(World world)
{
    private readonly List<Timer> all = [];

    public void Add(Timer timer, double delay)
    {
        timer.Due = Time.timeAsDouble + delay;
        all.Add(timer);
    }

    public bool Has(MonoBehaviour script, string? name) => all.Exists(each => each.Is(script, name));
    public void Cancel(MonoBehaviour script, string? name) => all.FindAll(each => each.Is(script, name)).ForEach(each => each.IsOver = true);

    public void Fire()
    {
        if (all.Count == 0) return;
        for (int i = 0, count = all.Count; i < count; i++)
        {
            Timer timer = all[i];
            if (timer.IsOver || !Clock.Reached(world.Clock.Time, timer.Due)) continue;
            (timer.IsOver, timer.Due) = (timer.Period <= 0, timer.Due + timer.Period);
            timer.Call();
        }
        all.RemoveAll(each => each.IsOver);
    }

    internal sealed record Timer(MonoBehaviour? Script, string? Name, double Period, Action Call)
    {
        public double Due { get; set; }
        public bool IsOver { get; set; }

        public bool Is(MonoBehaviour script, string? name) => !IsOver && ReferenceEquals(Script, script) && (name is null || name == Name);
    }
}
