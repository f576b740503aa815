using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;

namespace Feelbench;

/// <summary>The Input System during a run. By default it takes input after a frame's fixed steps.</summary>
internal sealed class Actions
{
    private readonly List<InputChange> queued = [];
    private bool hasNewActions;
    private Keyboard? keyboard;
    private Mouse? mouse;

    public List<ActionState> All { get; } = [];
    public DeviceState State { get; } = new();
    public Keyboard Keyboard => keyboard ??= new();
    public Mouse Mouse => mouse ??= new();
    public int Updates { get; private set; }

    public ActionState Add(InputAction action)
    {
        hasNewActions = true;
        All.Add(new(action));
        return All[^1];
    }

    public KeyCode[]? KeysFor(string name, Vector2 value) => All.Where(each => each.Name == name).OrderBy(each => each.Phase == InputActionPhase.Disabled)
        .SelectMany(each => each.Sources).Select(source => source.KeysFor(value)).FirstOrDefault(keys => keys is not null);

    public void Queue(ReadOnlySpan<InputChange> changes) => queued.AddRange(changes);

    public void Update()
    {
        Updates++;
        State.BeginFrame();
        if (hasNewActions) State.Resolve();
        // Changes of one frame are one event, unless a control goes down and up within it.
        HashSet<string>? changed = null;
        foreach (InputChange change in queued)
        {
            if (!(changed ??= []).Add(change.Key)) UpdateAll(true);
            State.Apply(change);
        }
        bool mayHaveChanged = hasNewActions || queued.Count > 0 || State.MouseMotion != default;
        hasNewActions = false;
        queued.Clear();
        UpdateAll(mayHaveChanged);
    }

    private void UpdateAll(bool mayHaveChanged)
    {
        for (int i = 0; i < All.Count; i++) All[i].Update(State, mayHaveChanged);
    }
}
