using System.Collections.Generic;
using System.Text;
using Feelbench;

namespace UnityEngine;

public class RuntimeAnimatorController : Object, IInert;

public sealed class AnimationClip : Object, IInert;

/// <summary>
/// It keeps the parameters that scripts set, and plays nothing. What only playing could tell, such as its state, is not
/// declared, so that the compiler marks a script that asks.
/// </summary>
public sealed class Animator : Behaviour, IInert
{
    [Serialization.FormerlySerializedAs("m_ApplyRootMotion")] public bool applyRootMotion;
    [Serialization.FormerlySerializedAs("m_Controller")] public RuntimeAnimatorController? runtimeAnimatorController;

    private readonly Dictionary<int, float> values = [];

    public float speed { get; set; } = 1;

    public static int StringToHash(string name) => (int)Native.Hash(Encoding.UTF8.GetBytes(name));

    public void SetFloat(int id, float value, float dampTime = 0, float deltaTime = 0) => values[id] = value;
    public void SetFloat(string name, float value, float dampTime = 0, float deltaTime = 0) => SetFloat(StringToHash(name), value);
    public void SetInteger(int id, int value) => SetFloat(id, value);
    public void SetInteger(string name, int value) => SetFloat(name, value);
    public void SetBool(int id, bool value) => SetFloat(id, value ? 1 : 0);
    public void SetBool(string name, bool value) => SetFloat(name, value ? 1 : 0);
    public float GetFloat(string name) => GetFloat(StringToHash(name));
    public int GetInteger(int id) => (int)GetFloat(id);
    public int GetInteger(string name) => (int)GetFloat(name);
    public bool GetBool(int id) => GetFloat(id) != 0;
    public bool GetBool(string name) => GetFloat(name) != 0;

    public float GetFloat(int id)
    {
        if (values.TryGetValue(id, out float value)) return value;
        World.Now.Faults.ReadAnimatorParameter(this, id);
        return 0;
    }

    public void SetTrigger(int id) { }
    public void SetTrigger(string name) { }
    public void ResetTrigger(int id) { }
    public void ResetTrigger(string name) { }
    public void SetLayerWeight(int layerIndex, float weight) { }
    public void Play(int stateNameHash, int layer = -1, float normalizedTime = 0) { }
    public void Play(string stateName, int layer = -1, float normalizedTime = 0) { }
    public void CrossFade(int stateHashName, float normalizedTransitionDuration, int layer = -1, float normalizedTimeOffset = 0) { }
    public void CrossFade(string stateName, float normalizedTransitionDuration, int layer = -1, float normalizedTimeOffset = 0) { }

    internal bool Has(int id) => values.ContainsKey(id);
}
