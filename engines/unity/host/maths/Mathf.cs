using System;
using System.Linq;

namespace UnityEngine;

public struct Mathf
{
    public const float PI = 3.14159274f;
    public const float Infinity = float.PositiveInfinity;
    public const float NegativeInfinity = float.NegativeInfinity;
    public const float Deg2Rad = PI / 180;
    public const float Rad2Deg = 180 / PI;
    public static readonly float Epsilon = float.Epsilon;

    public static float Sin(float f) => (float)Math.Sin(f);
    public static float Cos(float f) => (float)Math.Cos(f);
    public static float Tan(float f) => (float)Math.Tan(f);
    public static float Asin(float f) => (float)Math.Asin(f);
    public static float Acos(float f) => (float)Math.Acos(f);
    public static float Atan(float f) => (float)Math.Atan(f);
    public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
    public static float Sqrt(float f) => MathF.Sqrt(f);
    public static float Pow(float f, float p) => (float)Math.Pow(f, p);
    public static float Exp(float power) => (float)Math.Exp(power);
    public static float Log(float f) => (float)Math.Log(f);
    public static float Log(float f, float p) => (float)Math.Log(f, p);
    public static float Log10(float f) => (float)Math.Log10(f);
    public static float Abs(float f) => Math.Abs(f);
    public static int Abs(int value) => Math.Abs(value);
    public static float Min(float a, float b) => a < b ? a : b;
    public static int Min(int a, int b) => a < b ? a : b;
    public static float Min(params float[] values) => values.DefaultIfEmpty().Min();
    public static int Min(params int[] values) => values.DefaultIfEmpty().Min();
    public static float Max(float a, float b) => a > b ? a : b;
    public static int Max(int a, int b) => a > b ? a : b;
    public static float Max(params float[] values) => values.DefaultIfEmpty().Max();
    public static int Max(params int[] values) => values.DefaultIfEmpty().Max();
    public static float Ceil(float f) => MathF.Ceiling(f);
    public static float Floor(float f) => MathF.Floor(f);
    public static float Round(float f) => MathF.Round(f);
    public static int CeilToInt(float f) => (int)Ceil(f);
    public static int FloorToInt(float f) => (int)Floor(f);
    public static int RoundToInt(float f) => (int)Round(f);

    /// <summary>Zero counts as positive.</summary>
    public static float Sign(float f) => f >= 0 ? 1 : -1;

    public static float Clamp(float value, float min, float max) => value < min ? min : value > max ? max : value;
    public static int Clamp(int value, int min, int max) => value < min ? min : value > max ? max : value;
    public static float Clamp01(float value) => Clamp(value, 0f, 1f);
    public static float Lerp(float a, float b, float t) => LerpUnclamped(a, b, Clamp01(t));
    public static float LerpUnclamped(float a, float b, float t) => a + (b - a) * t;
    public static float LerpAngle(float a, float b, float t) => a + DeltaAngle(a, b) * Clamp01(t);
    public static float InverseLerp(float a, float b, float value) => a == b ? 0 : Clamp01((value - a) / (b - a));
    public static float Repeat(float t, float length) => Clamp(t - Floor(t / length) * length, 0f, length);
    public static float PingPong(float t, float length) => length - Abs(Repeat(t, 2 * length) - length);
    public static bool IsPowerOfTwo(int value) => (value & (value - 1)) == 0;
    public static int NextPowerOfTwo(int value) => (int)System.Numerics.BitOperations.RoundUpToPowerOf2((uint)value);

    public static bool Approximately(float a, float b) => Abs(a - b) < Max(1e-6f * Max(Abs(a), Abs(b)), 8 * Epsilon);

    public static float DeltaAngle(float current, float target)
    {
        float turn = Repeat(target - current, 360);
        return turn > 180 ? turn - 360 : turn;
    }

    public static float MoveTowards(float current, float target,
        float maxDelta) => Abs(target - current) <= maxDelta ? target : current + Sign(target - current) * maxDelta;

    public static float MoveTowardsAngle(float current, float target, float maxDelta)
    {
        float turn = DeltaAngle(current, target);
        return Abs(turn) < maxDelta ? target : MoveTowards(current, current + turn, maxDelta);
    }

    public static float SmoothStep(float from, float to, float t)
    {
        t = Clamp01(t);
        return LerpUnclamped(from, to, t * t * (3 - 2 * t));
    }

    public static float SmoothDamp(float current, float target, ref float currentVelocity, float smoothTime,
        float maxSpeed = Infinity) => SmoothDamp(current, target, ref currentVelocity, smoothTime, maxSpeed,
        Time.deltaTime);

    public static float SmoothDamp(
        float current, float target, ref float currentVelocity, float smoothTime, float maxSpeed, float deltaTime)
    {
        var velocity = new Vector3(currentVelocity, 0);
        float result =
            Vector3.SmoothDamp(new(current, 0), new(target, 0), ref velocity, smoothTime, maxSpeed, deltaTime).x;
        // Unlike a vector, a number that is at its target also stops if it would go on downwards.
        bool stops = (target > current) == (result > target);
        currentVelocity = stops ? 0 : velocity.x;
        return stops ? target : result;
    }

    public static float SmoothDampAngle(float current, float target, ref float currentVelocity, float smoothTime,
        float maxSpeed = Infinity) => SmoothDampAngle(current, target, ref currentVelocity, smoothTime, maxSpeed,
        Time.deltaTime);

    public static float SmoothDampAngle(float current, float target, ref float currentVelocity, float smoothTime,
        float maxSpeed, float deltaTime) => SmoothDamp(current, current + DeltaAngle(current, target),
        ref currentVelocity, smoothTime, maxSpeed, deltaTime);

    /// <summary>Gradient noise of the same scale and range as Unity's, but not the same values.</summary>
    public static float PerlinNoise(float x, float y)
    {
        int column = FloorToInt(x), row = FloorToInt(y);
        float Corner(int across, int up)
        {
            uint mixed = (uint)(column + across) * 0x9E3779B1 ^ (uint)(row + up) * 0x85EBCA77;
            float angle = ((mixed ^ mixed >> 15) * 0xC2B2AE3D >> 28) * (PI / 8);
            return Cos(angle) * (x - column - across) + Sin(angle) * (y - row - up);
        }
        float Along(int up) => SmoothStep(Corner(0, up), Corner(1, up), x - column);
        return 0.5f + 0.7f * SmoothStep(Along(0), Along(1), y - row);
    }

    public static float PerlinNoise1D(float x) => PerlinNoise(x, 0.5f);
}
