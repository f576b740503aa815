using System;
using System.Linq;
using UnityEngine.Events;
using UnityEngine.InputSystem.Utilities;
using UnityEngine.Serialization;

namespace UnityEngine.InputSystem;

public enum PlayerNotifications { SendMessages, BroadcastMessages, InvokeUnityEvents, InvokeCSharpEvents }

public sealed class InputValue(InputAction.CallbackContext context)
{
    public bool isPressed => context.ReadValueAsButton();

    public object? Get() => context.ReadValueAsObject();
    public TValue Get<TValue>() where TValue : struct => context.ReadValue<TValue>();
}

[DefaultExecutionOrder(-100)]
public class PlayerInput : MonoBehaviour
{
    [FormerlySerializedAs("m_Actions")] public InputActionAsset? actions;
    [FormerlySerializedAs("m_NotificationBehavior")] public PlayerNotifications notificationBehavior;
    [FormerlySerializedAs("m_DefaultActionMap")] public string defaultActionMap = "";
    [FormerlySerializedAs("m_Camera")] public Camera? camera;
    [SerializeField] private ActionEvent[] m_ActionEvents = [];

    public event Action<InputAction.CallbackContext>? onActionTriggered;

    public InputActionMap? currentActionMap { get; private set; }
    public string? currentControlScheme => actions?.KeyboardScheme;
    public bool inputIsActive { get; private set; }
    public int playerIndex => 0;
    public ReadOnlyArray<InputDevice> devices => new([Keyboard.current, Mouse.current]);

    public void ActivateInput() => Switch(currentActionMap ?? actions?.FindActionMap(defaultActionMap), true);
    public void DeactivateInput() => Switch(currentActionMap, false);
    public void SwitchCurrentActionMap(string mapNameOrId) => Switch(actions?.FindActionMap(mapNameOrId) ?? currentActionMap, true);

    internal void OnEnable()
    {
        // Each further player gets actions of its own.
        if (FindObjectsOfType<PlayerInput>().Any(other => other != this && other.inputIsActive && other.actions == actions)) actions = actions?.Copy();
        foreach (InputActionMap map in actions?.actionMaps ?? default) map.actionTriggered += Notify;
        ActivateInput();
    }

    internal void OnDisable()
    {
        DeactivateInput();
        foreach (InputActionMap map in actions?.actionMaps ?? default) map.actionTriggered -= Notify;
    }

    private void Switch(InputActionMap? map, bool active)
    {
        if (map != currentActionMap || !active) currentActionMap?.Disable();
        (currentActionMap, inputIsActive) = (map, active);
        if (active) map?.Enable();
    }

    /// <summary>Messages tell of no start, and of no button that is let go.</summary>
    private void Notify(InputAction.CallbackContext context)
    {
        InputAction action = context.action;
        bool isTold = context.performed || (context.canceled && action.type == InputActionType.Value);
        string message = "On" + string.Concat(action.name.Where(letter => char.IsLetterOrDigit(letter) || letter == '_').Select((letter, i) => i == 0 ? char.ToUpperInvariant(letter) : letter));
        if (notificationBehavior == PlayerNotifications.SendMessages && isTold) SendMessage(message, new InputValue(context));
        if (notificationBehavior == PlayerNotifications.BroadcastMessages && isTold) BroadcastMessage(message, new InputValue(context));
        if (notificationBehavior == PlayerNotifications.InvokeCSharpEvents) onActionTriggered?.Invoke(context);
        if (notificationBehavior == PlayerNotifications.InvokeUnityEvents) Array.Find(m_ActionEvents, each => each.m_ActionId == action.m_Id)?.Invoke(context);
    }

    [Serializable]
    private sealed class ActionEvent : UnityEvent<InputAction.CallbackContext>
    {
        public string m_ActionId = "";
    }
}
