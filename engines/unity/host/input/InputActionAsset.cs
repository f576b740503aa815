using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.InputSystem.Utilities;

namespace UnityEngine.InputSystem;

public record struct InputControlScheme(string name, string bindingGroup);

public interface IInputActionCollection : IEnumerable<InputAction>
{
    InputBinding? bindingMask { get; set; }
    ReadOnlyArray<InputDevice>? devices { get; set; }
    ReadOnlyArray<InputControlScheme> controlSchemes { get; }

    bool Contains(InputAction action);
    void Enable();
    void Disable();
}

public interface IInputActionCollection2 : IInputActionCollection
{
    IEnumerable<InputBinding> bindings { get; }

    InputAction? FindAction(string actionNameOrId, bool throwIfNotFound = false);
    int FindBinding(InputBinding mask, out InputAction? action);
}

public sealed class InputActionMap(string name = "") : IEnumerable<InputAction>, IDisposable
{
    private readonly List<InputAction> all = [];

    public event Action<InputAction.CallbackContext>? actionTriggered;

    public string name { get; } = name;
    public InputActionAsset? asset { get; internal init; }
    public ReadOnlyArray<InputAction> actions => new(all);
    public bool enabled => all.Exists(each => each.enabled);
    public InputAction this[string actionNameOrId] => FindAction(actionNameOrId, true)!;

    internal string Id { get; init; } = "";
    internal Action<InputAction.CallbackContext>? Listeners => actionTriggered;

    public void Enable() => all.ForEach(each => each.Enable());
    public void Disable() => all.ForEach(each => each.Disable());
    public void Dispose() => Disable();
    public bool Contains(InputAction action) => all.Contains(action);
    public IEnumerator<InputAction> GetEnumerator() => all.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public InputAction? FindAction(string actionNameOrId, bool throwIfNotFound = false) => InputActionAsset.FindAmong(all, actionNameOrId, throwIfNotFound);

    public InputAction AddAction(string name, InputActionType type = default, string? binding = null, string? interactions = null,
        string? processors = null, string? groups = null, string? expectedControlLayout = null)
    {
        all.Add(new(name, type, binding, interactions, processors, expectedControlLayout) { actionMap = this });
        return all[^1];
    }
}

public sealed class InputActionAsset : ScriptableObject, IInputActionCollection2
{
    private readonly List<InputActionMap> maps = [];
    private readonly List<InputControlScheme> schemes = [];
    private Node saved = Node.Nothing;

    public InputBinding? bindingMask { get; set; }
    public ReadOnlyArray<InputDevice>? devices { get; set; }
    public ReadOnlyArray<InputActionMap> actionMaps => new(maps);
    public ReadOnlyArray<InputControlScheme> controlSchemes => new(schemes);
    public IEnumerable<InputBinding> bindings => this.SelectMany(each => each.bindings);
    public bool enabled => maps.Exists(each => each.enabled);
    public InputAction this[string actionNameOrId] => FindAction(actionNameOrId, true)!;

    /// <summary>The scheme of a player at a keyboard.</summary>
    internal string? KeyboardScheme => saved["controlSchemes"].Items
        .Find(scheme => scheme["devices"].Items.Exists(device => device["devicePath"].Text == "<Keyboard>"))?["name"].Text;

    public static InputActionAsset FromJson(string json) => Read(Node.OfJson(json));

    public void Enable() => maps.ForEach(each => each.Enable());
    public void Disable() => maps.ForEach(each => each.Disable());
    public bool Contains(InputAction action) => maps.Exists(each => each.Contains(action));
    public int FindControlSchemeIndex(string name) => schemes.FindIndex(each => each.name == name);
    public InputAction? FindAction(string actionNameOrId, bool throwIfNotFound = false) => FindAmong(this, actionNameOrId, throwIfNotFound);
    public InputAction? FindAction(Guid guid) => FindAction(guid.ToString());
    public IEnumerator<InputAction> GetEnumerator() => maps.SelectMany(each => each).GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public InputActionMap? FindActionMap(string nameOrId, bool throwIfNotFound = false) =>
        maps.Find(each => IsAnyOf(nameOrId, each.name, each.Id)) ?? (throwIfNotFound ? throw new ArgumentException($"there is no action map '{nameOrId}'") : null);

    public int FindBinding(InputBinding mask, out InputAction? action)
    {
        action = this.FirstOrDefault(each => each.bindings.Any(binding => binding.path == mask.path));
        return action?.m_SingletonActionBindings.FindIndex(binding => binding.path == mask.path) ?? -1;
    }

    internal static InputAction? FindAmong(IEnumerable<InputAction> actions, string wanted, bool mustExist) =>
        actions.FirstOrDefault(each => IsAnyOf(wanted, each.name, each.ToString(), each.m_Id))?.Polled() ??
        (mustExist ? throw new ArgumentException($"there is no action '{wanted}'") : null);

    internal static InputActionAsset Read(Node json)
    {
        var asset = new InputActionAsset { name = json["name"].Text, saved = json };
        asset.schemes.AddRange(json["controlSchemes"].Items.Select(each => new InputControlScheme(each["name"].Text, each["bindingGroup"].Text)));
        foreach (Node map in json["maps"].Items)
        {
            var made = new InputActionMap(map["name"].Text) { asset = asset, Id = map["id"].Text };
            asset.maps.Add(made);
            foreach (Node action in map["actions"].Items)
            {
                InputActionType type = action["type"].Text switch { "Button" => InputActionType.Button, "PassThrough" => InputActionType.PassThrough, _ => default };
                made.AddAction(action["name"].Text, type, null, action["interactions"].Text, action["processors"].Text, null, action["expectedControlType"].Text).m_Id = action["id"].Text;
            }
            foreach (Node binding in map["bindings"].Items)
            {
                made.FirstOrDefault(each => IsAnyOf(binding["action"].Text, each.name, each.m_Id))?.m_SingletonActionBindings.Add(new()
                {
                    name = binding["name"].Text,
                    path = binding["path"].Text,
                    interactions = binding["interactions"].Text,
                    processors = binding["processors"].Text,
                    groups = binding["groups"].Text,
                    action = binding["action"].Text,
                    isComposite = binding["isComposite"].Number != 0,
                    isPartOfComposite = binding["isPartOfComposite"].Number != 0,
                });
            }
        }
        return asset;
    }

    internal InputActionAsset Copy() => Read(saved);

    private static bool IsAnyOf(string wanted, params string[] names) => names.Contains(wanted.Trim('{', '}'), StringComparer.OrdinalIgnoreCase);
}

public sealed class InputActionReference : ScriptableObject
{
    [SerializeField] private InputActionAsset? m_Asset;
    [SerializeField] private string m_ActionId = "";

    private InputAction? own;

    public InputAction? action => own ??= m_Asset?.FindAction(m_ActionId);
    public InputActionAsset? asset => action?.actionMap?.asset;

    public static InputActionReference Create(InputAction action) => new() { own = action.Polled(), name = action.ToString() };
    public static implicit operator InputAction?(InputActionReference? reference) => reference?.action;
    public InputAction? ToInputAction() => action;
}

[Serializable]
public struct InputActionProperty
{
    [SerializeField] private bool m_UseReference;
    [SerializeField] private InputAction? m_Action;
    [SerializeField] private InputActionReference? m_Reference;

    public InputActionProperty(InputAction action) => m_Action = action;

    public readonly InputAction? action => m_UseReference ? m_Reference?.action : m_Action;
    public readonly InputActionReference? reference => m_UseReference ? m_Reference : null;
}

public static class InputSystem
{
    public static InputActionAsset? actions =>
        World.Now.Assets.Resolve(World.Now.Project.Settings.ProjectActions, typeof(InputActionAsset)) as InputActionAsset;
}
