using System;
using System.Collections.Generic;
using System.Reflection;
using System.Threading;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.SceneManagement;

namespace Feelbench;

/// <summary>The scene has no object that could be the player.</summary>
internal sealed class NoPlayer(string suggestions) : Exception(suggestions);

/// <summary>Plays a job, in Unity's order of execution.</summary>
internal sealed class Run : IDisposable
{
    private const double LongestWaitForPlayer = 5;

    private readonly Job job;
    private int frame, nextChange;

    public Run(Project project, Job job, Watcher? watcher = null)
    {
        this.job = job;
        Program.Doing = "loading";
        GameCode code = GameCode.Of(project, job.Plan.Code);
        if (code.Facts.UsesFiles) project.Scratch.Reset();
        World = new(project, code, job, watcher);
        SynchronizationContext.SetSynchronizationContext(World.Scripts);
    }

    public World World { get; }
    public Rows? Rows { get; private set; }

    /// <summary>Up to the end of Start, or of the frame in which the game makes its player.</summary>
    public void Begin()
    {
        Plan plan = job.Plan;
        World.Code.Reset(World);
        InputSystem.actions?.Enable();
        CallStarters(false);
        List<GameObject> tops = plan.Scene == "" ? [] : World.Load(plan.Scene);
        if (plan.AddsPrefab) tops.AddRange(World.Load(plan.Prefab));
        World.Stage.Set();
        World.Wake(tops, plan.Scene, LoadSceneMode.Single);
        CallStarters(true);
        World.Scripts.Settle();
        while (World.Player is not { activeInHierarchy: true })
        {
            if (World.Faults.Ending is not null || World.Clock.Unscaled > LongestWaitForPlayer)
            {
                if (World.Player is null) throw new NoPlayer(Players.Suggest(World));
                World.Faults.Judge();
                throw World.Faults.Ending ?? new Refusal(World.Player.Source?.Place ?? default, $"{World.Player.name} is not active, and the game does not switch it on");
            }
            Frame([]);
        }
        World.Stage.Finish();
        Rows = new(World, plan);
        Rows.Add();
    }

    /// <summary>It stops early if the run has ended.</summary>
    public void Play(int frames)
    {
        for (int end = frame + frames; frame < end && World.Faults.Ending is null; frame++)
        {
            int first = nextChange;
            while (nextChange < job.Input.Length && job.Input[nextChange].Frame <= frame) nextChange++;
            Frame(job.Input.AsSpan(first..nextChange));
            if (World.Player!.IsDestroyed) World.Faults.End("the game destroys the player");
            else Rows!.Add();
        }
    }

    public void Dispose() => World.Dispose();

    private void CallStarters(bool afterScene)
    {
        foreach ((MethodInfo method, bool isAfterScene) in World.Code.Starters)
        {
            if (isAfterScene == afterScene) World.Scripts.Run(null, () => method.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null));
        }
    }

    private void Frame(ReadOnlySpan<InputChange> changes)
    {
        (Clock clock, Scripts scripts, PhysicsSpace flat, PhysicsSpace deep) = (World.Clock, World.Scripts, World.Physics.Flat, World.Physics.Deep);
        bool inFixedSteps = World.Project.Settings.TakesInputInFixedSteps;
        Program.Frames++;
        clock.BeginFrame();
        World.Axes.BeginFrame(changes, (float)clock.Frame);
        World.Actions.Queue(changes);
        foreach (Body body in flat.Bodies) body.ShowAsItIs();
        foreach (Body body in deep.Bodies) body.ShowAsItIs();
        while (clock.BeginFixedStep() && World.Faults.Ending is null)
        {
            Rows?.Mark();
            if (inFixedSteps) World.Actions.Update();
            scripts.RunPhase(Callback.FixedUpdate);
            Rows?.NoteFixedUpdate();
            foreach (UnityEngine.Object each in World.OfType(typeof(ConstantForce))) ((ConstantForce)each).Push();
            foreach (UnityEngine.Object each in World.OfType(typeof(ConstantForce2D))) ((ConstantForce2D)each).Push();
            if (deep.Settings.StepsByItself) deep.Step(clock.FixedDelta);
            if (flat.Settings.StepsByItself) flat.Step(clock.FixedDelta);
            scripts.Coroutines.Resume(Coroutines.Moment.AfterFixedStep);
            scripts.Settle();
        }
        clock.InFixedStep = false;
        ShowOrStep(deep);
        ShowOrStep(flat);
        Rows?.Mark();
        if (!inFixedSteps) World.Actions.Update();
        scripts.RunPhase(Callback.Update);
        scripts.Timers.Fire();
        scripts.Coroutines.Resume(Coroutines.Moment.AfterUpdate);
        scripts.ResumeTasks();
        scripts.RunPhase(Callback.LateUpdate);
        scripts.Coroutines.Resume(Coroutines.Moment.EndOfFrame);
        scripts.Settle();
        if (World.Player is { IsDestroyed: false } player) Unmodelled.CheckComponents(player);
    }

    private void ShowOrStep(PhysicsSpace space)
    {
        Clock clock = World.Clock;
        if (space.Settings.StepsEachFrame && clock.Delta > 0) space.Step(clock.Delta);
        if (!space.Settings.StepsByItself) return;
        foreach (Body body in space.Bodies) body.ShowBetweenSteps((float)((clock.Time - clock.FixedTime) / clock.FixedDelta), (float)clock.FixedDelta);
    }
}
