using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Feelbench;

/// <summary>All that one run can change. The stand-in's static classes only lead here, so a new world is a fresh start.</summary>
internal sealed class World : IDisposable
{
    private readonly Dictionary<Type, List<Object>> searches = [];
    private readonly Dictionary<string, object?> kept = [];

    public int ObjectCount;
    public UnityAction<Scene, LoadSceneMode>? SceneLoaded;

    public World(Project project, GameCode code, Job job, Watcher? watcher)
    {
        Now = this;
        (Project, Code, Watcher, Overrides, Random) = (project, code, watcher, job.Values, new(job.Seed));
        Clock = new(job.Hz, job.FixedHz ?? project.Settings.FixedHz, project.Settings);
        Faults = new(this);
        Scripts = new(this);
        Assets = new(this);
        Axes = new(project.Settings.Axes);
        Stage = new(this, job);
        Physics = new(this);
    }

    public static World Now { get; private set; } = null!;

    public Project Project { get; }
    public GameCode Code { get; }

    /// <summary>Only in a survey.</summary>
    public Watcher? Watcher { get; }

    /// <summary>The values that the run gives, by the keys of their sites.</summary>
    public Dictionary<string, double> Overrides { get; }
    public System.Random Random { get; set; }
    public Clock Clock { get; }
    public Faults Faults { get; }
    public Scripts Scripts { get; }
    public Assets Assets { get; }
    public InputAxes Axes { get; }
    public Actions Actions { get; } = new();
    public Stage Stage { get; }
    public PhysicsSpaces Physics { get; }
    public List<GameObject> Objects { get; } = [];
    public List<string> Scenes { get; } = [];
    public Dictionary<string, object> Preferences { get; } = [];
    public GameObject? Player => Stage.Player;

    /// <summary>The classes of the scripts that have moved the player, or changed what moves it.</summary>
    public HashSet<Type> Movers { get; } = [];

    /// <summary>The store of a static property that changes nothing.</summary>
    public T Kept<T>(T usual, [CallerMemberName] string name = "") => kept.TryGetValue(name, out object? value) ? (T)value! : usual;
    public T Keep<T>(T value, [CallerMemberName] string name = "") => (T)(kept[name] = value)!;

    public T ReadSettings<T>(string file) where T : Object, new()
    {
        var settings = new T();
        if (Project.Settings.Document(file) is { } saved) new Serializer(Assets.Resolve).Fill(settings, saved);
        return settings;
    }

    /// <summary>The scene's objects or components of a type, active or not. Some scripts ask in every frame.</summary>
    public List<Object> OfType(Type type) => searches.TryGetValue(type, out List<Object>? known) ? known
        : searches[type] = [.. Objects.SelectMany(each => each.Components.Prepend<Object>(each)).Where(type.IsInstanceOfType)];

    public void ForgetSearches() => searches.Clear();

    public void NoteMoved(GameObject? moved)
    {
        if (Scripts.Running is not { } script || moved is null) return;
        if (ReferenceEquals(moved, Player)) Movers.Add(script.GetType());
        else Watcher?.NoteMoved(moved, script);
    }

    /// <summary>Puts a scene's or a prefab's objects into the scene, and wakes none.</summary>
    public List<GameObject> Load(string file)
    {
        if (file.EndsWith(".unity", StringComparison.Ordinal)) Scenes.Add(file);
        List<GameObject> tops = Assets.Build(file);
        tops.ForEach(each => each.Join());
        return tops;
    }

    public void Wake(List<GameObject> tops, string file, LoadSceneMode mode)
    {
        GameObject.RefreshActivity(tops);
        Scripts.Run(null, () => SceneLoaded?.Invoke(new(file), mode));
    }

    public void Dispose() => Physics.Dispose();
}

/// <summary>In seconds. Frames are steady.</summary>
internal sealed class Clock(double hz, double fixedHz, ProjectSettings settings)
{
    private long frames;

    public double Frame { get; } = 1 / hz;
    public double Delta { get; private set; } = settings.TimeScale / hz;
    public double FixedDelta { get; set; } = 1 / fixedHz;
    public double LongestDelta { get; set; } = settings.LongestFrame;
    public double Scale { get; set; } = settings.TimeScale;
    public double Time { get; private set; }
    public double Unscaled => frames / hz;
    public double FixedTime { get; private set; }
    public bool InFixedStep { get; set; }

    /// <summary>Start belongs to the first frame.</summary>
    public int FrameCount => (int)Math.Max(frames, 1);

    /// <summary>Scripts give times in 32 bits, in which six sixtieths fall just short of a tenth.</summary>
    public static bool Reached(double now, double time) => now >= time - 1e-6;

    public void BeginFrame()
    {
        frames++;
        Delta = Math.Min(Frame, LongestDelta) * Scale;
        Time += Delta;
    }

    /// <summary>False if none is due.</summary>
    public bool BeginFixedStep()
    {
        InFixedStep = Reached(Time, FixedTime + FixedDelta);
        if (InFixedStep) FixedTime += FixedDelta;
        return InFixedStep;
    }
}
