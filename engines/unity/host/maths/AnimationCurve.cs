using System;
using System.Collections.Generic;

namespace UnityEngine;

public enum WrapMode { Default = 0, Once = 1, Clamp = Once, Loop = 2, PingPong = 4, ClampForever = 8 }

public enum WeightedMode { None, In, Out, Both }

[Serializable]
public struct Keyframe(float time, float value, float inTangent = 0, float outTangent = 0)
{
    public float time = time;
    public float value = value;
    [Serialization.FormerlySerializedAs("inSlope")] public float inTangent = inTangent;
    [Serialization.FormerlySerializedAs("outSlope")] public float outTangent = outTangent;
    public float inWeight, outWeight;
    public WeightedMode weightedMode;

    public Keyframe(float time, float value, float inTangent, float outTangent, float inWeight, float outWeight)
        : this(time, value, inTangent, outTangent) =>
        (this.inWeight, this.outWeight, weightedMode) = (inWeight, outWeight, WeightedMode.Both);
}

[Serializable]
public class AnimationCurve
{
    private const int PingPong = 0, Repeat = 1, Hold = 2;

    [SerializeField] private List<Keyframe> m_Curve = [];
    [SerializeField] private int m_PreInfinity = Hold;
    [SerializeField] private int m_PostInfinity = Hold;

    public AnimationCurve() { }
    public AnimationCurve(params Keyframe[] keys) => this.keys = keys;

    public int length => m_Curve.Count;
    public Keyframe this[int index] => m_Curve[index];
    public WrapMode preWrapMode { get => ModeOf(m_PreInfinity); set => m_PreInfinity = CodeOf(value); }
    public WrapMode postWrapMode { get => ModeOf(m_PostInfinity); set => m_PostInfinity = CodeOf(value); }

    public Keyframe[] keys
    {
        get => [.. m_Curve];
        set
        {
            m_Curve = [.. value];
            m_Curve.Sort((a, b) => a.time.CompareTo(b.time));
        }
    }

    public static AnimationCurve Constant(float timeStart, float timeEnd, float value) => Linear(timeStart, value, timeEnd, value);

    public static AnimationCurve EaseInOut(float timeStart, float valueStart, float timeEnd, float valueEnd) =>
        new(new Keyframe(timeStart, valueStart), new Keyframe(timeEnd, valueEnd));

    public static AnimationCurve Linear(float timeStart, float valueStart, float timeEnd, float valueEnd)
    {
        float slope = (valueEnd - valueStart) / (timeEnd - timeStart);
        return new(new Keyframe(timeStart, valueStart, 0, slope), new Keyframe(timeEnd, valueEnd, slope));
    }

    public void RemoveKey(int index) => m_Curve.RemoveAt(index);

    public int AddKey(Keyframe key)
    {
        if (m_Curve.Exists(other => other.time == key.time)) return -1;
        keys = [.. m_Curve, key];
        return m_Curve.FindIndex(other => other.time == key.time);
    }

    public int MoveKey(int index, Keyframe key)
    {
        RemoveKey(index);
        return AddKey(key);
    }

    /// <summary>The new key and its neighbours get smooth tangents.</summary>
    public int AddKey(float time, float value)
    {
        int added = AddKey(new Keyframe(time, value));
        for (int i = Math.Max(added - 1, 0); added >= 0 && length > 1 && i <= Math.Min(added + 1, length - 1); i++)
        {
            float SlopeAfter(int at) => (this[at + 1].value - this[at].value) / (this[at + 1].time - this[at].time);
            float slope = (SlopeAfter(Math.Max(i - 1, 0)) + SlopeAfter(Math.Min(i, length - 2))) / 2;
            m_Curve[i] = this[i] with { inTangent = slope, outTangent = slope };
        }
        return added;
    }

    public float Evaluate(float time)
    {
        if (length < 2) return length == 0 ? 0 : this[0].value;
        float first = this[0].time, span = m_Curve[^1].time - first;
        int wrap = time < first ? m_PreInfinity : time > first + span ? m_PostInfinity : Hold;
        if (wrap != Hold) time = first + (wrap == Repeat ? Mathf.Repeat(time - first, span) : Mathf.PingPong(time - first, span));
        int next = 0;
        while (next < length && this[next].time <= time) next++;
        return next == 0 ? this[0].value : next == length ? m_Curve[^1].value : Between(this[next - 1], this[next], time);
    }

    private static float Between(Keyframe from, Keyframe to, float time)
    {
        if (float.IsInfinity(from.outTangent) || float.IsInfinity(to.inTangent)) return from.value;
        static float Bezier(float a, float b, float c, float d, float t) =>
            (1 - t) * (1 - t) * ((1 - t) * a + 3 * t * b) + t * t * (3 * (1 - t) * c + t * d);
        bool weighsOut = from.weightedMode >= WeightedMode.Out, weighsIn = to.weightedMode is WeightedMode.In or WeightedMode.Both;
        float leaving = weighsOut ? from.outWeight : 1f / 3, arriving = weighsIn ? to.inWeight : 1f / 3;
        float span = to.time - from.time, share = (time - from.time) / span, along = share;
        if (weighsOut || weighsIn)
        {
            along = 0.5f;
            for (float step = 0.25f; step > 1e-7f; step /= 2) along += Bezier(0, leaving, 1 - arriving, 1, along) < share ? step : -step;
        }
        return Bezier(from.value, from.value + from.outTangent * span * leaving, to.value - to.inTangent * span * arriving, to.value, along);
    }

    private static WrapMode ModeOf(int code) => code switch { PingPong => WrapMode.PingPong, Repeat => WrapMode.Loop, _ => WrapMode.ClampForever };
    private static int CodeOf(WrapMode mode) => mode switch { WrapMode.PingPong => PingPong, WrapMode.Loop => Repeat, _ => Hold };
}
