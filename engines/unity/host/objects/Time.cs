using System;
using Feelbench;

namespace UnityEngine;

public static class Time
{
    public static float time => (float)timeAsDouble;
    public static double timeAsDouble => Now.InFixedStep ? Now.FixedTime : Now.Time;
    public static float timeSinceLevelLoad => time;
    public static double timeSinceLevelLoadAsDouble => timeAsDouble;
    public static float fixedTime => (float)Now.FixedTime;
    public static double fixedTimeAsDouble => Now.FixedTime;
    public static float unscaledTime => (float)Now.Unscaled;
    public static double unscaledTimeAsDouble => Now.Unscaled;
    public static float fixedUnscaledTime => unscaledTime;
    public static float realtimeSinceStartup => unscaledTime;
    public static double realtimeSinceStartupAsDouble => Now.Unscaled;
    public static float deltaTime => (float)(Now.InFixedStep ? Now.FixedDelta : Now.Delta);
    public static float smoothDeltaTime => (float)Now.Delta;
    public static float unscaledDeltaTime => Now.InFixedStep ? fixedUnscaledDeltaTime : (float)Now.Frame;
    public static float fixedUnscaledDeltaTime => (float)(Now.FixedDelta / (Now.Scale > 0 ? Now.Scale : 1));
    public static int frameCount => Now.FrameCount;
    public static int renderedFrameCount => frameCount;
    public static bool inFixedTimeStep => Now.InFixedStep;
    public static float maximumDeltaTime { get => (float)Now.LongestDelta; set => Now.LongestDelta = value; }
    public static float timeScale { get => (float)Now.Scale; set => Now.Scale = Math.Max(value, 0); }

    public static float fixedDeltaTime
    {
        get => (float)Now.FixedDelta;
        set
        {
            World.Now.NoteMoved(World.Now.Player);
            // Scripts put back what they have read, which has lost digits.
            if (value != fixedDeltaTime) Now.FixedDelta = Math.Clamp((double)(decimal)value, 1e-4, 10);
        }
    }

    private static Clock Now => World.Now.Clock;
}
