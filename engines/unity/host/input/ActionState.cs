using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Interactions;
using Phase = UnityEngine.InputSystem.InputActionPhase;

namespace Feelbench;

/// <summary>Takes an action through its phases, as its controls change.</summary>
internal sealed class ActionState
{
    public const float PressPoint = 0.5f;
    private const float ReleasePoint = 0.75f * PressPoint;

    private readonly InputAction action;
    private List<Modifier> processors = [], interactions = [];
    private Source? driver;
    private Vector3 raw;
    private bool mustCheck;

    public ActionState(InputAction action)
    {
        this.action = action;
        ReadBindings();
    }

    public List<Source> Sources { get; private set; } = [];
    public string Name => action.name;
    public bool IsUsed => action.IsUsed;
    public int Size { get; private set; }
    public Phase Phase { get; private set; }
    public Vector3 Value { get; private set; }
    public bool IsPressed { get; private set; }
    public double StartedAt { get; private set; }

    /// <summary>Each is a count of the Input System's updates.</summary>
    public int? PressedAt { get; private set; }
    public int? ReleasedAt { get; private set; }
    public int? PerformedAt { get; private set; }

    public InputControl? Control => driver is null ? null : new(driver.IsOnMouse ? Mouse.current : Keyboard.current, driver.Key.ToString().ToLowerInvariant());

    public IInputInteraction? Interaction => Interactions.FirstOrDefault()?.Name switch
    {
        "press" => new PressInteraction(),
        "hold" => new HoldInteraction(),
        "tap" => new TapInteraction(),
        "slowtap" => new SlowTapInteraction(),
        _ => null,
    };

    private List<Modifier> Interactions => driver?.Interactions.Count > 0 ? driver.Interactions : interactions;
    private static double Now => World.Now.Clock.Unscaled;

    public void ReadBindings()
    {
        List<InputBinding> all = action.m_SingletonActionBindings;
        Sources = [.. Enumerable.Range(0, all.Count).Where(i => !all[i].isPartOfComposite)
            .Select(i => new Source(all[i], all.Skip(i + 1).TakeWhile(part => part.isPartOfComposite)))];
        Size = Sources.Count > 0 ? Sources.Max(each => each.Size) : action.expectedControlType is "Vector2" or "Stick" or "Dpad" ? 2 : 1;
        (processors, interactions) = (Modifier.ReadAll(action.processors), Modifier.ReadAll(action.interactions));
    }

    /// <summary>A value that is held already counts at the next update, but a button must be pressed again.</summary>
    public void Enable()
    {
        if (Phase != Phase.Disabled) return;
        (Phase, mustCheck) = (Phase.Waiting, action.type == InputActionType.Value);
        raw = mustCheck ? default : Read(World.Now.Actions.State).Value;
    }

    public void Disable()
    {
        (Value, IsPressed) = (default, false);
        if (action.inProgress) Tell(Phase.Canceled);
        Phase = Phase.Disabled;
    }

    public void Update(DeviceState devices, bool mayHaveChanged)
    {
        if (Phase == Phase.Disabled) return;
        if (Phase == Phase.Started && Interactions is [{ Name: "hold" or "tap" } timed, ..] && HasLasted(timed))
            Tell(timed.Name == "hold" ? Phase.Performed : Phase.Canceled, timed.Name == "hold" ? Phase.Performed : Phase.Waiting);
        if (!mayHaveChanged && !mustCheck) return;
        mustCheck = false;
        (Vector3 now, Source? source) = Read(devices);
        if (now.Equals(raw) && !(source?.IsMotion ?? false)) return;
        (raw, driver) = (now, source ?? (now == default ? driver : null));
        foreach (Modifier processor in (source?.Processors ?? []).Concat(processors)) now = processor.Process(now) ?? Refuse(processor, now);
        Value = now;
        bool wasPressed = IsPressed;
        IsPressed = now.magnitude >= (wasPressed ? ReleasePoint : PressPoint);
        if (IsPressed && !wasPressed) (PressedAt, StartedAt) = (World.Now.Actions.Updates, Now);
        if (!IsPressed && wasPressed) ReleasedAt = World.Now.Actions.Updates;
        if (Interactions.Count == 0) Proceed();
        else if (IsPressed != wasPressed) Interact(Interactions);
    }

    private (Vector3 Value, Source? Source) Read(DeviceState devices)
    {
        (Vector3 Value, Source? Source) best = (devices.Direct.Count > 0 ? Vector2.ClampMagnitude(devices.Direct.GetValueOrDefault("action:" + Name), 1) : default, null);
        foreach (Source source in Sources)
        {
            if (source.Read(devices) is var value && value.sqrMagnitude > best.Value.sqrMagnitude) best = (value, source);
        }
        return best;
    }

    private void Proceed()
    {
        bool isActuated = Value != default;
        if (action.type == InputActionType.PassThrough)
        {
            Tell(Phase.Performed);
            return;
        }
        if (isActuated && Phase == Phase.Waiting) Tell(Phase.Started);
        if (!isActuated && action.inProgress) Tell(Phase.Canceled, Phase.Waiting);
        else if (isActuated && action.type == InputActionType.Value) Tell(Phase.Performed, Phase.Started);
        else if (IsPressed && Phase == Phase.Started) Tell(Phase.Performed);
    }

    private void Interact(List<Modifier> all)
    {
        Modifier how = all[0];
        if (all.Count > 1 || Interaction is null) Refuse(all[^1], default);
        float behaviour = how.Name == "press" ? how.Get("behavior", 0) : -1;
        if (IsPressed)
        {
            Tell(Phase.Started);
            if (behaviour is 0 or 2) Tell(Phase.Performed);
        }
        else if (action.inProgress)
        {
            bool completes = how.Name == "tap" || (how.Name == "slowtap" && HasLasted(how));
            if (completes || behaviour is 1 or 2) Tell(Phase.Performed, completes ? Phase.Waiting : Phase.Performed);
            if (!completes) Tell(Phase.Canceled, Phase.Waiting);
        }
    }

    private bool HasLasted(Modifier how) =>
        Clock.Reached(Now, StartedAt + (how.Get("duration", 0) is var given and > 0 ? given : how.Name switch { "hold" => 0.4, "tap" => 0.2, _ => 0.5 }));

    private Vector3 Refuse(Modifier modifier, Vector3 value)
    {
        if (Value != default || value != default) World.Now.Faults.Refuse(default, $"the action '{Name}' uses '{modifier.Name}', which is not modelled there");
        return value;
    }

    private void Tell(Phase reached, Phase? after = null)
    {
        if (Phase == Phase.Disabled) return;
        Phase = reached;
        if (reached == Phase.Performed) PerformedAt = World.Now.Actions.Updates;
        action.Tell(reached);
        if (Phase != Phase.Disabled) Phase = after ?? reached;
    }
}
