using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Feelbench;

namespace UnityEngine;

public class YieldInstruction;

public sealed class WaitForFixedUpdate : YieldInstruction;

public sealed class WaitForEndOfFrame : YieldInstruction;

public sealed class WaitForSeconds(float seconds) : YieldInstruction
{
    internal float Seconds => seconds;
}

public abstract class CustomYieldInstruction : IEnumerator
{
    public abstract bool keepWaiting { get; }
    public object? Current => null;
    public bool MoveNext() => keepWaiting;
    public virtual void Reset() { }
}

public sealed class WaitUntil(Func<bool> predicate) : CustomYieldInstruction
{
    public override bool keepWaiting => !predicate();
}

public sealed class WaitWhile(Func<bool> predicate) : CustomYieldInstruction
{
    public override bool keepWaiting => predicate();
}

public class WaitForSecondsRealtime(float time) : CustomYieldInstruction
{
    private double? end;

    public float waitTime { get; set; } = time;

    public override bool keepWaiting
    {
        get
        {
            double now = World.Now.Clock.Unscaled;
            if (Clock.Reached(now, end ??= now + waitTime)) end = null;
            return end is not null;
        }
    }
}

public sealed class Coroutine : YieldInstruction
{
    internal readonly Stack<IEnumerator> Nested = new();

    internal Coroutine(MonoBehaviour? script, IEnumerator routine, string? name)
    {
        (Script, Routine, Name) = (script, routine, name);
        Nested.Push(routine);
    }

    internal MonoBehaviour? Script { get; }
    internal IEnumerator Routine { get; }
    internal string? Name { get; }
    internal bool IsDone { get; private set; }

    /// <summary>What it last yielded, and when.</summary>
    internal (object? Value, int Frame, double Time) Yielded { get; set; }

    internal void Stop() => IsDone = true;
}

/// <summary>Unity 6's task, which ends on the frame that a coroutine would.</summary>
[AsyncMethodBuilder(typeof(AwaitableBuilder))]
public sealed class Awaitable
{
    private readonly Task task;

    internal Awaitable(Task task) => this.task = task;

    public bool IsCompleted => task.IsCompleted;
    public TaskAwaiter GetAwaiter() => task.GetAwaiter();

    public static Awaitable NextFrameAsync(CancellationToken cancellationToken = default) => new(After(null, cancellationToken));
    public static Awaitable FixedUpdateAsync(CancellationToken cancellationToken = default) => new(After(new WaitForFixedUpdate(), cancellationToken));
    public static Awaitable EndOfFrameAsync(CancellationToken cancellationToken = default) => new(After(new WaitForEndOfFrame(), cancellationToken));

    public static Awaitable WaitForSecondsAsync(float seconds, CancellationToken cancellationToken = default) =>
        new(After(new WaitForSeconds(seconds), cancellationToken));

    internal static Task After(object? instruction, CancellationToken cancellation)
    {
        var done = new TaskCompletionSource();
        IEnumerator Wait()
        {
            yield return instruction;
            done.TrySetResult();
        }
        cancellation.Register(() => done.TrySetCanceled(cancellation));
        World.Now.Scripts.Coroutines.Start(null, Wait(), null);
        return done.Task;
    }
}

public struct AwaitableBuilder
{
    private AsyncTaskMethodBuilder inner;

    public Awaitable Task => new(inner.Task);

    public static AwaitableBuilder Create() => default;
    public void Start<T>(ref T machine) where T : IAsyncStateMachine => inner.Start(ref machine);
    public void SetStateMachine(IAsyncStateMachine machine) => inner.SetStateMachine(machine);
    public void SetResult() => inner.SetResult();
    public void SetException(Exception exception) => inner.SetException(exception);

    public void AwaitOnCompleted<TAwaiter, T>(ref TAwaiter awaiter, ref T machine)
        where TAwaiter : INotifyCompletion where T : IAsyncStateMachine => inner.AwaitOnCompleted(ref awaiter, ref machine);

    public void AwaitUnsafeOnCompleted<TAwaiter, T>(ref TAwaiter awaiter, ref T machine)
        where TAwaiter : ICriticalNotifyCompletion where T : IAsyncStateMachine => inner.AwaitUnsafeOnCompleted(ref awaiter, ref machine);
}
