using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Feelbench;

namespace UnityEngine.Events;

public delegate void UnityAction();
public delegate void UnityAction<T0>(T0 arg0);
public delegate void UnityAction<T0, T1>(T0 arg0, T1 arg1);
public delegate void UnityAction<T0, T1, T2>(T0 arg0, T1 arg1, T2 arg2);
public delegate void UnityAction<T0, T1, T2, T3>(T0 arg0, T1 arg1, T2 arg2, T3 arg3);

[Serializable]
public abstract class UnityEventBase
{
    [SerializeField] private CallList m_PersistentCalls = new();

    private protected Delegate? Listeners { get; private set; }

    public int GetPersistentEventCount() => m_PersistentCalls.m_Calls.Count;
    public void RemoveAllListeners() => Listeners = null;

    private protected void Add(Delegate call) => Listeners = Delegate.Combine(Listeners, call);
    private protected void Remove(Delegate call) => Listeners = Delegate.RemoveAll(Listeners, call);

    /// <summary>Calls those that were set in the Inspector, and gives the rest.</summary>
    private protected T? Fire<T>(params object?[] arguments) where T : Delegate
    {
        foreach (Call call in m_PersistentCalls.m_Calls) call.Make(arguments);
        return (T?)Listeners;
    }

    [Serializable]
    private sealed class CallList
    {
        public List<Call> m_Calls = [];
    }

    [Serializable]
    private sealed class Arguments
    {
        public Object? m_ObjectArgument;
        public int m_IntArgument;
        public float m_FloatArgument;
        public string m_StringArgument = "";
        public bool m_BoolArgument;
    }

    [Serializable]
    private sealed class Call
    {
        public Object? m_Target;
        public string m_MethodName = "";
        public int m_Mode;
        public Arguments m_Arguments = new();
        public int m_CallState = 2;

        public void Make(object?[] own)
        {
            if (m_CallState == 0 || m_Target == null) return;
            object?[] given = m_Mode switch
            {
                0 => own,
                1 => [],
                2 => [m_Arguments.m_ObjectArgument],
                3 => [m_Arguments.m_IntArgument],
                4 => [m_Arguments.m_FloatArgument],
                5 => [m_Arguments.m_StringArgument],
                _ => [m_Arguments.m_BoolArgument],
            };
            bool Takes(MethodInfo method) => method.GetParameters() is var wanted && wanted.Length == given.Length &&
                wanted.Zip(given).All(pair => pair.Second is null || pair.First.ParameterType.IsInstanceOfType(pair.Second));
            if (ScriptClass.Of(m_Target.GetType()).Named(m_MethodName).FirstOrDefault(Takes) is { } found)
                World.Now.Scripts.Run(m_Target, () => found.Invoke(m_Target, BindingFlags.DoNotWrapExceptions, null, given, null));
        }
    }
}

[Serializable]
public class UnityEvent : UnityEventBase
{
    public void AddListener(UnityAction call) => Add(call);
    public void RemoveListener(UnityAction call) => Remove(call);
    public void Invoke() => Fire<UnityAction>()?.Invoke();
}

[Serializable]
public class UnityEvent<T0> : UnityEventBase
{
    public void AddListener(UnityAction<T0> call) => Add(call);
    public void RemoveListener(UnityAction<T0> call) => Remove(call);
    public void Invoke(T0 arg0) => Fire<UnityAction<T0>>([arg0])?.Invoke(arg0);
}

[Serializable]
public class UnityEvent<T0, T1> : UnityEventBase
{
    public void AddListener(UnityAction<T0, T1> call) => Add(call);
    public void RemoveListener(UnityAction<T0, T1> call) => Remove(call);
    public void Invoke(T0 arg0, T1 arg1) => Fire<UnityAction<T0, T1>>(arg0, arg1)?.Invoke(arg0, arg1);
}

[Serializable]
public class UnityEvent<T0, T1, T2> : UnityEventBase
{
    public void AddListener(UnityAction<T0, T1, T2> call) => Add(call);
    public void RemoveListener(UnityAction<T0, T1, T2> call) => Remove(call);
    public void Invoke(T0 arg0, T1 arg1, T2 arg2) => Fire<UnityAction<T0, T1, T2>>(arg0, arg1, arg2)?.Invoke(arg0, arg1, arg2);
}

[Serializable]
public class UnityEvent<T0, T1, T2, T3> : UnityEventBase
{
    public void AddListener(UnityAction<T0, T1, T2, T3> call) => Add(call);
    public void RemoveListener(UnityAction<T0, T1, T2, T3> call) => Remove(call);
    public void Invoke(T0 arg0, T1 arg1, T2 arg2, T3 arg3) => Fire<UnityAction<T0, T1, T2, T3>>(arg0, arg1, arg2, arg3)?.Invoke(arg0, arg1, arg2, arg3);
}
