using System;
using System.Collections;
using System.Collections.Generic;
using Feelbench;
using UnityEngine.InputSystem.Controls;

namespace UnityEngine.InputSystem
{
    public class InputControl
    {
        private readonly InputDevice? owner;

        internal InputControl(InputDevice? owner, string name) => (this.owner, this.name) = (owner, name);

        public InputDevice device => owner ?? (InputDevice)this;
        public string name { get; }
        public string displayName => name;
        public string path => owner is null ? $"/{GetType().Name}" : $"{owner.path}/{name}";
        private protected static DeviceState State => World.Now.Actions.State;
    }

    public class InputDevice : InputControl
    {
        internal InputDevice() : base(null, "") { }

        public bool enabled => true;
    }

    public class Pointer : InputDevice
    {
        public static Pointer current => Mouse.current;
        public Vector2Control position => new(this, "position", state => state.MousePosition);
        public Vector2Control delta => new(this, "delta", state => state.MouseMotion);
        public ButtonControl press => new(this, "press", KeyCode.Mouse0);
    }

    public sealed class Mouse : Pointer
    {
        public static new Mouse current => World.Now.Actions.Mouse;
        public Vector2Control scroll => new(this, "scroll", _ => default);
        public ButtonControl leftButton => new(this, "leftButton", KeyCode.Mouse0);
        public ButtonControl rightButton => new(this, "rightButton", KeyCode.Mouse1);
        public ButtonControl middleButton => new(this, "middleButton", KeyCode.Mouse2);
    }

    /// <summary>None is plugged in. A timeline gives a stick's values to the action.</summary>
    public class Gamepad : InputDevice
    {
        public static Gamepad? current => null;
        public static Utilities.ReadOnlyArray<Gamepad> all => new([]);
    }

    public sealed class Touchscreen : Pointer
    {
        public static new Touchscreen? current => null;
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class AxisControl : InputControl
    {
        private readonly Func<DeviceState, float> read;

        internal AxisControl(InputDevice owner, string name, Func<DeviceState, float> read) : base(owner, name) => this.read = read;

        public float value => read(State);
        public float ReadValue() => value;
    }

    public class ButtonControl : AxisControl
    {
        private readonly KeyCode key;

        internal ButtonControl(InputDevice owner, string name, Func<DeviceState, float> read) : base(owner, name, read) { }
        internal ButtonControl(InputDevice owner, string name, KeyCode key) : base(owner, name, state => state.IsHeld(Input.Noted(key)) ? 1 : 0) => this.key = key;

        public bool isPressed => value > 0;
        public bool wasPressedThisFrame => key == KeyCode.None ? State.AnyKeyDown : State.WasPressed(Input.Noted(key));
        public bool wasReleasedThisFrame => State.WasReleased(Input.Noted(key));
        public bool IsPressed() => isPressed;
    }

    public sealed class KeyControl : ButtonControl
    {
        internal KeyControl(InputDevice owner, Key key) : base(owner, key.ToString(), KeyNames.Read(key.ToString())) => keyCode = key;

        public Key keyCode { get; }
    }

    public sealed class Vector2Control : InputControl
    {
        private readonly Func<DeviceState, Vector2> read;

        internal Vector2Control(InputDevice owner, string name, Func<DeviceState, Vector2> read) : base(owner, name) => this.read = read;

        public Vector2 value => read(State);
        public AxisControl x => new(device, "x", state => read(state).x);
        public AxisControl y => new(device, "y", state => read(state).y);
        public Vector2 ReadValue() => value;
    }
}

namespace UnityEngine.InputSystem.Utilities
{
    public readonly struct ReadOnlyArray<T>(IReadOnlyList<T> items) : IReadOnlyList<T>
    {
        public int Count => items?.Count ?? 0;
        public T this[int index] => items[index];

        public T[] ToArray() => [.. this];
        public IEnumerator<T> GetEnumerator() => (items ?? []).GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
