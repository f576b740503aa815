using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;

namespace UnityEngine;

public enum SendMessageOptions { RequireReceiver, DontRequireReceiver }

public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube, Plane, Quad }

public sealed class GameObject : Object
{
    internal readonly List<Component> Components = [];

    /// <summary>Its colliders and bodies, which must hear when it moves. Null for most objects.</summary>
    internal List<IFollowsTransform>? Followers;

    /// <summary>Whether it stands for a model's file, whose parts are not known.</summary>
    internal bool IsModel;

    /// <summary>A prefab's objects are in no scene, and never active.</summary>
    internal bool IsInScene;

    private int ownLayer;

    public GameObject(string name = "New Game Object", params Type[] components) : this(new Transform())
    {
        this.name = name;
        Enter();
        foreach (Type type in components) AddComponent(type);
    }

    internal GameObject(Transform own)
    {
        transform = own;
        Attach(own);
    }

    public Transform transform { get; }
    public GameObject gameObject => this;
    public string tag { get; set; } = "Untagged";
    public bool isStatic { get; set; }
    public bool activeSelf { get; internal set; } = true;
    public bool activeInHierarchy { get; private set; }
    public SceneManagement.Scene scene => SceneManagement.SceneManager.GetActiveScene();

    public int layer
    {
        get => ownLayer;
        set
        {
            ownLayer = value;
            Followers?.ForEach(each => each.Refresh());
        }
    }

    internal string Path => transform.parent is { } parent ? $"{parent.gameObject.Path}/{name}" : name;

    public static GameObject[] FindGameObjectsWithTag(string tag) => [.. Active().Where(each => each.tag == tag)];
    public static GameObject? FindGameObjectWithTag(string tag) => Active().FirstOrDefault(each => each.tag == tag);
    public static GameObject? FindWithTag(string tag) => FindGameObjectWithTag(tag);

    public static GameObject? Find(string name) => Active().FirstOrDefault(each =>
        name.Contains('/') ? ("/" + each.Path).EndsWith("/" + name.TrimStart('/'), StringComparison.Ordinal) : each.name == name);

    public static GameObject CreatePrimitive(PrimitiveType type)
    {
        Type collider = type switch
        {
            PrimitiveType.Sphere => typeof(SphereCollider),
            PrimitiveType.Capsule or PrimitiveType.Cylinder => typeof(CapsuleCollider),
            _ => typeof(BoxCollider),
        };
        var made = new GameObject(type.ToString(), typeof(MeshRenderer), collider);
        if (made.GetComponent<CapsuleCollider>() is { } capsule) capsule.height = 2;
        if (type >= PrimitiveType.Plane) made.GetComponent<BoxCollider>()!.size = type == PrimitiveType.Plane ? new(10, 0, 10) : new(1, 1, 0);
        return made;
    }

    public bool CompareTag(string tag) => this.tag == tag;

    public void SetActive(bool value)
    {
        if (activeSelf == value) return;
        activeSelf = value;
        RefreshActivity([this]);
    }

    public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

    public Component AddComponent(Type componentType)
    {
        if (componentType.IsAssignableTo(typeof(Transform))) return transform;
        foreach (RequireComponent needs in componentType.GetCustomAttributes(typeof(RequireComponent), true).Cast<RequireComponent>())
        {
            foreach (Type needed in needs.Types.Where(type => !type.IsAbstract && GetComponent(type) is null)) AddComponent(needed);
        }
        var added = (Component)Serializer.Make(componentType);
        Attach(added);
        added.RefreshActivity();
        return added;
    }

    public Component? GetComponent(string type) => Components.Find(each => each.GetType().Name == type);
    public Component? GetComponent(Type type) => Components.Find(type.IsInstanceOfType) ?? Missing.StandFor(this, type);

    public T GetComponent<T>()
    {
        foreach (Component each in Components)
        {
            if (each is T found) return found;
        }
        return Missing.StandFor(this, typeof(T)) is T made ? made : default!;
    }

    public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) is not null;
    public T[] GetComponents<T>() => [.. Components.OfType<T>()];
    public void GetComponents<T>(List<T> results) => Refill(results, GetComponents<T>());
    public Component[] GetComponents(Type type) => [.. Components.Where(type.IsInstanceOfType)];
    public T GetComponentInChildren<T>(bool includeInactive = false) => First<T>(Below(includeInactive));
    public T GetComponentInParent<T>(bool includeInactive = false) => First<T>(Above());
    public Component? GetComponentInChildren(Type type) => Below(false).Select(each => each.GetComponent(type)).FirstOrDefault(each => each is not null);
    public T[] GetComponentsInChildren<T>(bool includeInactive = false) => [.. Below(includeInactive).SelectMany(each => each.Components.OfType<T>())];
    public void GetComponentsInChildren<T>(List<T> results) => Refill(results, GetComponentsInChildren<T>());
    public void GetComponentsInChildren<T>(bool includeInactive, List<T> results) => Refill(results, GetComponentsInChildren<T>(includeInactive));
    public T[] GetComponentsInParent<T>(bool includeInactive = false) => [.. Above().SelectMany(each => each.Components.OfType<T>())];

    public void SendMessage(string methodName, SendMessageOptions options) => SendMessage(methodName);
    public void SendMessageUpwards(string methodName, SendMessageOptions options) => SendMessageUpwards(methodName);
    public void BroadcastMessage(string methodName, SendMessageOptions options) => BroadcastMessage(methodName);

    public void SendMessage(string methodName, object? value = null, SendMessageOptions options = default)
    {
        for (int i = 0; activeInHierarchy && i < Components.Count; i++)
        {
            if (Components[i] is MonoBehaviour script) World.Now.Scripts.Send(script, methodName, value);
        }
    }

    public void SendMessageUpwards(string methodName, object? value = null, SendMessageOptions options = default) =>
        Above().ToList().ForEach(each => each.SendMessage(methodName, value));

    public void BroadcastMessage(string methodName, object? parameter = null, SendMessageOptions options = default) =>
        Below(false).ToList().ForEach(each => each.SendMessage(methodName, parameter));

    /// <summary>Itself, and then its descendants, depth first.</summary>
    internal List<GameObject> Below(bool includeInactive)
    {
        List<GameObject> all = [];
        void Add(GameObject each)
        {
            all.Add(each);
            foreach (Transform child in each.transform.Children)
            {
                if (includeInactive || child.Owner!.activeSelf) Add(child.Owner!);
            }
        }
        Add(this);
        return all;
    }

    internal IEnumerable<GameObject> Above()
    {
        for (Transform? at = transform; at is not null; at = at.parent) yield return at.Owner!;
    }

    internal void Attach(Component component)
    {
        component.Owner = this;
        Components.Add(component);
        if (IsInScene) World.Now.ForgetSearches();
    }

    /// <summary>Puts it into the scene with its descendants, and wakes nothing yet.</summary>
    internal void Join()
    {
        foreach (GameObject each in Below(true))
        {
            each.IsInScene = true;
            World.Now.Objects.Add(each);
        }
        World.Now.ForgetSearches();
    }

    internal void Enter()
    {
        Join();
        RefreshActivity([this]);
    }

    /// <summary>Colliders and bodies hear first, and then scripts, in their order of execution.</summary>
    internal static void RefreshActivity(IEnumerable<GameObject> tops)
    {
        List<Component> changed = [];
        foreach (GameObject each in tops.SelectMany(top => top.Below(true)))
        {
            bool active = each.IsInScene && each.activeSelf && (each.transform.parent?.Owner!.activeInHierarchy ?? true);
            if (active != each.activeInHierarchy) changed.AddRange(each.Components);
            each.activeInHierarchy = active;
        }
        foreach (Component each in changed.OrderBy(each => each.WakingOrder)) each.RefreshActivity();
    }

    internal override void DestroyNow()
    {
        if (IsDestroyed) return;
        SetActive(false);
        foreach (GameObject each in Below(true))
        {
            foreach (Component component in each.Components.ToArray()) component.End();
            each.IsDestroyed = true;
        }
        transform.SetParent(null, false);
        World.Now.Objects.RemoveAll(each => each.IsDestroyed);
        World.Now.ForgetSearches();
    }

    private static IEnumerable<GameObject> Active() => World.Now.Objects.Where(each => each.activeInHierarchy);
    private static T First<T>(IEnumerable<GameObject> places) => places.Select(each => each.GetComponent<T>()).FirstOrDefault(each => each is not null)!;

    private static void Refill<T>(List<T> list, T[] items)
    {
        list.Clear();
        list.AddRange(items);
    }
}
