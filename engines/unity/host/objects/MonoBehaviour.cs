using System.Collections;
using System.Threading;
using Feelbench;

namespace UnityEngine;

public class MonoBehaviour : Behaviour
{
    internal bool IsAwake;

    /// <summary>Between OnEnable and OnDisable.</summary>
    internal bool IsLive;
    internal bool HasStarted;

    private CancellationTokenSource? lifetime;

    public bool useGUILayout { get; set; }
    public bool didAwake => IsAwake;
    public bool didStart => HasStarted;
    public CancellationToken destroyCancellationToken => (lifetime ??= new()).Token;

    internal override int WakingOrder => ScriptClass.Of(GetType()).Order;
    private static Coroutines Waiting => World.Now.Scripts.Coroutines;

    public static void print(object? message) { }

    public Coroutine? StartCoroutine(IEnumerator routine) => Waiting.Start(this, routine, null);

    public Coroutine? StartCoroutine(string methodName, object? value = null) =>
        ScriptClass.Of(GetType()).Call(this, methodName, value) is IEnumerator routine ? Waiting.Start(this, routine, methodName) : null;

    public void StopCoroutine(Coroutine? routine) => routine?.Stop();
    public void StopCoroutine(IEnumerator routine) => Waiting.Stop(each => each.Script == this && each.Routine == routine);
    public void StopCoroutine(string methodName) => Waiting.Stop(each => each.Script == this && each.Name == methodName);
    public void StopAllCoroutines() => Waiting.Stop(each => ReferenceEquals(each.Script, this));

    public void Invoke(string methodName, float time) => InvokeRepeating(methodName, time, 0);

    public void InvokeRepeating(string methodName, float time, float repeatRate) =>
        World.Now.Scripts.Timers.Add(new(this, methodName, repeatRate, () => World.Now.Scripts.Send(this, methodName)), time);

    public void CancelInvoke(string? methodName = null) => World.Now.Scripts.Timers.Cancel(this, methodName);
    public bool IsInvoking(string? methodName = null) => World.Now.Scripts.Timers.Has(this, methodName);

    internal override void RefreshActivity()
    {
        Scripts scripts = World.Now.Scripts;
        if (IsActive && !IsAwake)
        {
            IsAwake = true;
            scripts.Send(this, "Awake");
        }
        if (IsAwake && !IsActive) StopAllCoroutines();
        if (IsLive == isActiveAndEnabled) return;
        IsLive = !IsLive;
        if (IsLive) scripts.Enlist(this);
        scripts.Send(this, IsLive ? "OnEnable" : "OnDisable");
    }

    internal override void End()
    {
        enabled = false;
        if (IsAwake) World.Now.Scripts.Send(this, "OnDestroy");
        lifetime?.Cancel();
        CancelInvoke();
        base.End();
    }
}
