using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using Feelbench;

namespace UnityEngine;

public class RuntimeAnimatorController : Object, IInert;

public sealed class AnimationClip : Object, IInert;

/// <summary>It keeps what scripts tell it, and plays nothing.</summary>
public sealed class Animator : Behaviour, IInert
{
    private static readonly Dictionary<string, int> Hashes = [];

    [Serialization.FormerlySerializedAs("m_ApplyRootMotion")]
    public bool applyRootMotion;
    [Serialization.FormerlySerializedAs("m_Controller")]
    public RuntimeAnimatorController? runtimeAnimatorController;

    private readonly Dictionary<int, float> values = [];

    /// <summary>The states that have been played, and the parameters that have been true.</summary>
    private readonly HashSet<int> raised = [];
    private (int Hash, float Since)? played;

    public float speed { get; set; } = 1;

    internal List<ControllerState>? States => ControllerState.AllOf(Controller.Guid);
    internal ControllerState? SettledState => States?.Find(each => each.Hash == played?.Hash && !each.HasWayOut);
    internal float TimeInState => Time.time - played.GetValueOrDefault().Since;
    internal Node Controller => Source?.Node["m_Controller"] ?? Node.Nothing;

    public static int StringToHash(string name) => Hashes.TryGetValue(name, out int known)
        ? known
        : Hashes[name] = (int)Native.Hash(Encoding.UTF8.GetBytes(name));

    public void SetFloat(int id, float value, float dampTime = 0, float deltaTime = 0)
    {
        values[id] = value;
        if (value != 0) raised.Add(id);
    }

    public void SetFloat(string name, float value, float dampTime = 0, float deltaTime = 0) => SetFloat(
        StringToHash(name), value);
    public void SetInteger(int id, int value) => SetFloat(id, value);
    public void SetInteger(string name, int value) => SetFloat(name, value);
    public void SetBool(int id, bool value) => SetFloat(id, value ? 1 : 0);
    public void SetBool(string name, bool value) => SetFloat(name, value ? 1 : 0);
    public void SetTrigger(int id) => raised.Add(id);
    public void SetTrigger(string name) => SetTrigger(StringToHash(name));
    public void ResetTrigger(int id) { }
    public void ResetTrigger(string name) { }
    public void SetLayerWeight(int layerIndex, float weight) { }

    public float GetFloat(string name, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) => GetFloat(
        StringToHash(name), file, line);
    public int GetInteger(int id, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) => (int)GetFloat(
        id, file, line);
    public int GetInteger(string name, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) => (
        int)GetFloat(name, file, line);
    public bool GetBool(
        int id, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) => GetFloat(id, file, line) != 0;
    public bool GetBool(string name, [CallerFilePath] string file = "",
        [CallerLineNumber] int line = 0) => GetFloat(name, file, line) != 0;

    /// <summary>One that no script has set has its default, unless a curve or a state's own script may drive
    /// it.</summary>
    public float GetFloat(int id, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        if (values.TryGetValue(id, out float value)) return value;
        Node? saved = Parameter(id);
        if (saved is null || saved["m_Type"].Int == 1 || ControllerDocuments.Any(each => each.Type == "MonoBehaviour"))
            World.Now.Faults.Reach(new Place(file, line), "an Animator's parameter that no script has set");
        return saved is null
            ? 0
            : saved["m_DefaultFloat"].Float + saved["m_DefaultInt"].Float + saved["m_DefaultBool"].Float;
    }

    public AnimatorStateInfo GetCurrentAnimatorStateInfo(int layerIndex, [CallerFilePath] string file = "",
        [CallerLineNumber] int line = 0) => new(this, new(file, line));

    public void Play(int stateNameHash, int layer = -1, float normalizedTime = float.NegativeInfinity)
    {
        raised.Add(stateNameHash);
        if (played?.Hash != stateNameHash || normalizedTime == 0) played = (stateNameHash, Time.time);
    }

    public void Play(string stateName, int layer = -1, float normalizedTime = float.NegativeInfinity) => Play(
        StringToHash(stateName[(stateName.LastIndexOf('.') + 1)..]), layer, normalizedTime);
    public void CrossFade(int stateHashName, float normalizedTransitionDuration, int layer = -1,
        float normalizedTimeOffset = 0) => Play(stateHashName);
    public void CrossFade(string stateName, float normalizedTransitionDuration, int layer = -1,
        float normalizedTimeOffset = 0) => Play(stateName);

    internal bool MayHaveEntered(ControllerState state) => raised.Contains(state.Hash) ||
        state.WaysIn.Exists(needs => needs.All(id => raised.Contains(id) || Parameter(id)?["m_DefaultBool"].Int == 1));

    private List<Document> ControllerDocuments =>
        States is null ? [] : World.Now.Project.Documents(World.Now.Project.PathOf(Controller.Guid)!);

    private Node? Parameter(int id) => ControllerDocuments.SelectMany(each => each.Node["m_AnimatorParameters"].Items)
                                           .FirstOrDefault(each => StringToHash(each["m_Name"].Text) == id);
}
