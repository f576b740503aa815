using System;
using Feelbench;

namespace UnityEngine;

public static class Input
{
    public static Vector3 mousePosition => Axes.State.MousePosition;
    public static Vector3 mousePositionDelta => Axes.State.MouseMotion;
    public static Vector2 mouseScrollDelta => default;
    public static bool mousePresent => true;
    public static bool anyKey => Axes.State.AnyKey;
    public static bool anyKeyDown => Axes.State.AnyKeyDown;
    public static string inputString => "";
    public static int touchCount => 0;
    public static bool touchSupported => false;
    public static Touch[] touches => [];
    public static Vector3 acceleration => default;

    private static InputAxes Axes => World.Now.Project.Settings.HasInputManager
        ? World.Now.Axes
        : throw new InvalidOperationException("the Player settings allow only the Input System, but this uses the Input Manager");

    public static float GetAxis(string axisName) => Axes.Value(axisName, false);
    public static float GetAxisRaw(string axisName) => Axes.Value(axisName, true);
    public static bool GetButton(string buttonName) => Axes.IsHeld(buttonName);
    public static bool GetButtonDown(string buttonName) => Axes.WasPressed(buttonName);
    public static bool GetButtonUp(string buttonName) => Axes.WasReleased(buttonName);
    public static bool GetKey(KeyCode key) => Axes.State.IsHeld(Noted(key));
    public static bool GetKeyDown(KeyCode key) => Axes.State.WasPressed(Noted(key));
    public static bool GetKeyUp(KeyCode key) => Axes.State.WasReleased(Noted(key));
    public static bool GetKey(string name) => GetKey(KeyNames.Read(name));
    public static bool GetKeyDown(string name) => GetKeyDown(KeyNames.Read(name));
    public static bool GetKeyUp(string name) => GetKeyUp(KeyNames.Read(name));
    public static bool GetMouseButton(int button) => GetKey(KeyCode.Mouse0 + button);
    public static bool GetMouseButtonDown(int button) => GetKeyDown(KeyCode.Mouse0 + button);
    public static bool GetMouseButtonUp(int button) => GetKeyUp(KeyCode.Mouse0 + button);
    public static string[] GetJoystickNames() => [];
    public static Touch GetTouch(int index) => touches[index];

    internal static KeyCode Noted(KeyCode key)
    {
        World.Now.Watcher?.NoteInput("key:" + key);
        return key;
    }
}

public enum TouchPhase { Began, Moved, Stationary, Ended, Canceled }

public record struct Touch(int fingerId, Vector2 position, Vector2 deltaPosition, TouchPhase phase, int tapCount);
