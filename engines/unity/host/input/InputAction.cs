using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.InputSystem.Utilities;
using UnityEngine.Serialization;

namespace UnityEngine.InputSystem;

public enum InputActionType { Value, Button, PassThrough }

public enum InputActionPhase { Disabled, Waiting, Started, Performed, Canceled }

[Serializable]
public struct InputBinding
{
    [FormerlySerializedAs("m_Name")] public string? name;
    [FormerlySerializedAs("m_Path")] public string? path;
    [FormerlySerializedAs("m_Interactions")] public string? interactions;
    [FormerlySerializedAs("m_Processors")] public string? processors;
    [FormerlySerializedAs("m_Groups")] public string? groups;
    [FormerlySerializedAs("m_Action")] public string? action;
    [SerializeField] private int m_Flags;

    public string? overridePath { get; set; }
    public readonly string? effectivePath => overridePath ?? path;
    public bool isComposite { readonly get => m_Flags == 4; set => m_Flags = value ? 4 : m_Flags & ~4; }
    public bool isPartOfComposite { readonly get => m_Flags == 8; set => m_Flags = value ? 8 : m_Flags & ~8; }

    public static InputBinding MaskByGroup(string group) => new() { groups = group };
}

[Serializable]
public sealed class InputAction : IDisposable
{
    [SerializeField] private string m_Name;
    [SerializeField] private InputActionType m_Type;
    [SerializeField] private string? m_ExpectedControlType;
    [SerializeField] internal string m_Id = "";
    [SerializeField] private string? m_Processors;
    [SerializeField] private string? m_Interactions;
    [SerializeField] internal List<InputBinding> m_SingletonActionBindings = [];

    private ActionState? state;
    private bool isPolled;

    private InputAction() : this(null) { }

    public InputAction(string? name = null, InputActionType type = default, string? binding = null, string? interactions = null,
        string? processors = null, string? expectedControlType = null)
    {
        (m_Name, m_Type, m_Interactions, m_Processors, m_ExpectedControlType) = (name ?? "", type, interactions, processors, expectedControlType);
        if (binding is not null) AddBinding(binding);
    }

    public event Action<CallbackContext>? started;
    public event Action<CallbackContext>? performed;
    public event Action<CallbackContext>? canceled;

    public string name => m_Name;
    public Guid id => Guid.TryParse(m_Id, out Guid parsed) ? parsed : default;
    public InputActionType type => m_Type;
    public string? expectedControlType => m_ExpectedControlType;
    public string? processors => m_Processors;
    public string? interactions => m_Interactions;
    public InputActionMap? actionMap { get; internal set; }
    public ReadOnlyArray<InputBinding> bindings => new(m_SingletonActionBindings);
    public InputActionPhase phase => state?.Phase ?? InputActionPhase.Disabled;
    public bool enabled => phase != InputActionPhase.Disabled;
    public bool inProgress => phase is InputActionPhase.Started or InputActionPhase.Performed;
    public bool triggered => WasPerformedThisFrame();
    public InputControl? activeControl => state?.Control;

    /// <summary>Whether anything listens to it or has asked for it.</summary>
    internal bool IsUsed => isPolled || (started ?? performed ?? canceled ?? actionMap?.Listeners) is not null;
    internal ActionState State => state ??= World.Now.Actions.Add(this);

    public void Enable() => State.Enable();
    public void Disable() => state?.Disable();
    public void Dispose() => Disable();
    public bool IsPressed() => Polled().state?.IsPressed ?? false;
    public bool IsInProgress() => inProgress;
    public bool WasPressedThisFrame() => Polled().state?.PressedAt == World.Now.Actions.Updates;
    public bool WasReleasedThisFrame() => Polled().state?.ReleasedAt == World.Now.Actions.Updates;
    public bool WasPerformedThisFrame() => Polled().state?.PerformedAt == World.Now.Actions.Updates;
    public bool WasCompletedThisFrame() => WasReleasedThisFrame();
    public float GetControlMagnitude() => state?.Value.magnitude ?? 0;
    public object? ReadValueAsObject() => state is null || state.Value == default ? null : state.Size == 2 ? (Vector2)state.Value : state.Value.x;

    public TValue ReadValue<TValue>() where TValue : struct
    {
        Vector3 value = Polled().state?.Value ?? default;
        if (value != default && typeof(TValue) == typeof(float) != (state!.Size == 1))
            throw new InvalidOperationException($"the action '{name}' does not give a {typeof(TValue).Name}");
        return typeof(TValue) == typeof(float) ? (TValue)(object)value.x : typeof(TValue) == typeof(Vector2) ? (TValue)(object)(Vector2)value : (TValue)(object)value;
    }

    public BindingSyntax AddBinding(string path, string? interactions = null, string? processors = null, string? groups = null) =>
        Add(new() { path = path, interactions = interactions, processors = processors, groups = groups });

    public BindingSyntax AddCompositeBinding(string composite, string? interactions = null, string? processors = null) =>
        Add(new() { path = composite, interactions = interactions, processors = processors, isComposite = true });

    internal InputAction Polled()
    {
        isPolled = true;
        return this;
    }

    public override string ToString() => actionMap is null ? name : $"{actionMap.name}/{name}";

    /// <summary>A listener that throws does not keep the rest from hearing.</summary>
    internal void Tell(InputActionPhase reached)
    {
        var context = new CallbackContext(this, reached);
        Action<CallbackContext>? own = reached switch { InputActionPhase.Started => started, InputActionPhase.Performed => performed, _ => canceled };
        foreach (Action<CallbackContext> listener in (Delegate.Combine(own, actionMap?.Listeners)?.GetInvocationList() ?? []).Cast<Action<CallbackContext>>())
            World.Now.Scripts.Run(listener.Target as Object, () => listener(context));
    }

    private BindingSyntax Add(InputBinding binding)
    {
        m_SingletonActionBindings.Add(binding);
        state?.ReadBindings();
        return new(this);
    }

    public readonly struct BindingSyntax(InputAction action)
    {
        public BindingSyntax With(string name, string binding, string? groups = null, string? processors = null) =>
            action.Add(new() { name = name, path = binding, groups = groups, processors = processors, isPartOfComposite = true });

        public BindingSyntax WithProcessor(string processor) => Amend(last => last with { processors = $"{last.processors},{processor}" });
        public BindingSyntax WithInteraction(string interaction) => Amend(last => last with { interactions = $"{last.interactions},{interaction}" });

        private BindingSyntax Amend(Func<InputBinding, InputBinding> change)
        {
            InputBinding last = action.m_SingletonActionBindings[^1];
            action.m_SingletonActionBindings.RemoveAt(action.m_SingletonActionBindings.Count - 1);
            return action.Add(change(last));
        }
    }

    public readonly struct CallbackContext(InputAction action, InputActionPhase phase)
    {
        public InputAction action { get; } = action;
        public InputActionPhase phase { get; } = phase;
        public bool started => phase == InputActionPhase.Started;
        public bool performed => phase == InputActionPhase.Performed;
        public bool canceled => phase == InputActionPhase.Canceled;
        public InputControl control => action.State.Control ?? Keyboard.current;
        public IInputInteraction? interaction => action.State.Interaction;
        public double time => Time.unscaledTimeAsDouble;
        public double startTime => action.State.StartedAt;
        public double duration => time - startTime;

        public TValue ReadValue<TValue>() where TValue : struct => action?.ReadValue<TValue>() ?? default;
        public object? ReadValueAsObject() => action?.ReadValueAsObject();
        public bool ReadValueAsButton() => action?.GetControlMagnitude() >= ActionState.PressPoint;
    }
}
