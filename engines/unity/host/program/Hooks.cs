using System;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Feelbench;

/// <summary>What the compiler has a game's scripts call.</summary>
public static class Hooks
{
    /// <summary>Set by another thread, when a frame has taken too long.</summary>
    internal static volatile bool IsHung;

    public static DateTime Now => DateTime.UnixEpoch.AddYears(50).AddSeconds(World.Now.Clock.Unscaled);

    public static double Value(int literal, double own) => World.Now.Code.Given(literal, own);
    public static float Value(int literal, float own) => (float)Value(literal, (double)own);
    public static int Value(int literal, int own) => (int)Value(literal, (double)own);
    public static bool Value(int literal, bool own) => Value(literal, own ? 1.0 : 0.0) != 0;
    public static int Seed() => World.Now.Random.Next();
    public static bool Register(Type type) => World.Now.Code.NoteStatics(type);
    public static Task Delay(int millisecondsDelay, CancellationToken cancellationToken = default) => Delay(TimeSpan.FromMilliseconds(millisecondsDelay), cancellationToken);
    public static Task Delay(TimeSpan delay, CancellationToken cancellationToken = default) => Awaitable.After(new WaitForSecondsRealtime((float)delay.TotalSeconds), cancellationToken);

    /// <summary>At each turn of a loop.</summary>
    public static void Turn()
    {
        if (IsHung) throw new Hang();
    }

    /// <summary>In the place of code that could not be compiled. `subject` is what that would have acted on.</summary>
    public static bool Reach(int gap, UnityEngine.Object? subject)
    {
        World.Now.Faults.Reach(gap, subject);
        return false;
    }

    public static Unknown Ask(int gap, UnityEngine.Object? subject)
    {
        Reach(gap, subject);
        return default;
    }

    public static Exception Broken(int gap, UnityEngine.Object? subject)
    {
        Reach(gap, subject);
        return new NotSupportedException($"this needs {World.Now.Code.Facts.Gaps[gap].Name}, which is not modelled");
    }
}

/// <summary>The value of a gap. It passes for nothing of each usual type, so that what is around it compiles.</summary>
public readonly struct Unknown
{
    public static implicit operator bool(Unknown _) => false;
    public static implicit operator int(Unknown _) => 0;
    public static implicit operator Vector2(Unknown _) => default;
    public static implicit operator Vector3(Unknown _) => default;
    public static implicit operator Quaternion(Unknown _) => Quaternion.identity;
}

internal sealed class Hang() : Exception("a frame takes too long, and has got as far as this loop; if the game is only slow, raise game.timeout");
