using System;

namespace UnityEngine;

[Serializable]
public struct Vector3(float x, float y, float z) : IEquatable<Vector3>
{
    public const float kEpsilon = 1e-5f;
    public const float kEpsilonNormalSqrt = 1e-15f;

    public float x = x;
    public float y = y;
    public float z = z;

    public Vector3(float x, float y) : this(x, y, 0) { }

    public static Vector3 zero => default;
    public static Vector3 one => new(1, 1, 1);
    public static Vector3 right => new(1, 0, 0);
    public static Vector3 left => new(-1, 0, 0);
    public static Vector3 up => new(0, 1, 0);
    public static Vector3 down => new(0, -1, 0);
    public static Vector3 forward => new(0, 0, 1);
    public static Vector3 back => new(0, 0, -1);
    public static Vector3 positiveInfinity => one * float.PositiveInfinity;
    public static Vector3 negativeInfinity => one * float.NegativeInfinity;

    public readonly float sqrMagnitude => x * x + y * y + z * z;
    public readonly float magnitude => MathF.Sqrt(sqrMagnitude);
    public readonly Vector3 normalized => magnitude is var length and > kEpsilon ? this / length : zero;

    public float this[int index]
    {
        readonly get => index switch { 0 => x, 1 => y, 2 => z, _ => throw new ArgumentOutOfRangeException(nameof(index)) };
        set => this = new(index == 0 ? value : x, index == 1 ? value : y, index == 2 ? value : z);
    }

    public void Set(float newX, float newY, float newZ) => this = new(newX, newY, newZ);
    public void Normalize() => this = normalized;
    public void Scale(Vector3 scale) => this = Scale(this, scale);

    public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static Vector3 operator -(Vector3 a) => new(-a.x, -a.y, -a.z);
    public static Vector3 operator *(Vector3 a, float d) => new(a.x * d, a.y * d, a.z * d);
    public static Vector3 operator *(float d, Vector3 a) => a * d;
    public static Vector3 operator /(Vector3 a, float d) => new(a.x / d, a.y / d, a.z / d);
    public static bool operator ==(Vector3 lhs, Vector3 rhs) => (lhs - rhs).sqrMagnitude < kEpsilon * kEpsilon;
    public static bool operator !=(Vector3 lhs, Vector3 rhs) => !(lhs == rhs);

    public static Vector3 Normalize(Vector3 value) => value.normalized;
    public static float Magnitude(Vector3 vector) => vector.magnitude;
    public static float SqrMagnitude(Vector3 vector) => vector.sqrMagnitude;
    public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;
    public static float Dot(Vector3 lhs, Vector3 rhs) => lhs.x * rhs.x + lhs.y * rhs.y + lhs.z * rhs.z;
    public static Vector3 Scale(Vector3 a, Vector3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static Vector3 Lerp(Vector3 a, Vector3 b, float t) => LerpUnclamped(a, b, Mathf.Clamp01(t));
    public static Vector3 LerpUnclamped(Vector3 a, Vector3 b, float t) => a + (b - a) * t;
    public static Vector3 Reflect(Vector3 inDirection, Vector3 inNormal) => inDirection - 2 * Dot(inDirection, inNormal) * inNormal;
    public static Vector3 ProjectOnPlane(Vector3 vector, Vector3 planeNormal) => vector - Project(vector, planeNormal);
    public static Vector3 Slerp(Vector3 a, Vector3 b, float t) => SlerpUnclamped(a, b, Mathf.Clamp01(t));

    public static Vector3 Cross(Vector3 lhs, Vector3 rhs) =>
        new(lhs.y * rhs.z - lhs.z * rhs.y, lhs.z * rhs.x - lhs.x * rhs.z, lhs.x * rhs.y - lhs.y * rhs.x);

    public static Vector3 Min(Vector3 lhs, Vector3 rhs) =>
        new(Mathf.Min(lhs.x, rhs.x), Mathf.Min(lhs.y, rhs.y), Mathf.Min(lhs.z, rhs.z));

    public static Vector3 Max(Vector3 lhs, Vector3 rhs) =>
        new(Mathf.Max(lhs.x, rhs.x), Mathf.Max(lhs.y, rhs.y), Mathf.Max(lhs.z, rhs.z));

    public static Vector3 Project(Vector3 vector, Vector3 onNormal) =>
        onNormal.sqrMagnitude < Mathf.Epsilon ? zero : onNormal * Dot(vector, onNormal) / onNormal.sqrMagnitude;

    public static Vector3 ClampMagnitude(Vector3 vector, float maxLength) =>
        vector.sqrMagnitude > maxLength * maxLength ? vector / vector.magnitude * maxLength : vector;

    public static float Angle(Vector3 from, Vector3 to)
    {
        float lengths = MathF.Sqrt(from.sqrMagnitude * to.sqrMagnitude);
        return lengths < kEpsilonNormalSqrt ? 0 : Mathf.Acos(Mathf.Clamp(Dot(from, to) / lengths, -1, 1)) * Mathf.Rad2Deg;
    }

    public static float SignedAngle(Vector3 from, Vector3 to, Vector3 axis) =>
        Angle(from, to) * Mathf.Sign(Dot(axis, Cross(from, to)));

    public static Vector3 MoveTowards(Vector3 current, Vector3 target, float maxDistanceDelta)
    {
        float distance = Distance(current, target);
        return distance == 0 || distance <= maxDistanceDelta ? target : current + (target - current) / distance * maxDistanceDelta;
    }

    public static Vector3 SlerpUnclamped(Vector3 a, Vector3 b, float t)
    {
        if (a.magnitude < kEpsilon || b.magnitude < kEpsilon) return LerpUnclamped(a, b, t);
        Vector3 direction = Quaternion.AngleAxis(Angle(a, b) * t, AxisBetween(a, b)) * a.normalized;
        return direction * Mathf.LerpUnclamped(a.magnitude, b.magnitude, t);
    }

    public static Vector3 RotateTowards(Vector3 current, Vector3 target, float maxRadiansDelta, float maxMagnitudeDelta)
    {
        if (current.magnitude < kEpsilon || target.magnitude < kEpsilon) return MoveTowards(current, target, maxMagnitudeDelta);
        float degrees = Mathf.Min(Angle(current, target), maxRadiansDelta * Mathf.Rad2Deg);
        Vector3 direction = Quaternion.AngleAxis(degrees, AxisBetween(current, target)) * current.normalized;
        return direction * Mathf.MoveTowards(current.magnitude, target.magnitude, maxMagnitudeDelta);
    }

    public static void OrthoNormalize(ref Vector3 normal, ref Vector3 tangent)
    {
        normal = normal == zero ? right : normal.normalized;
        tangent = Cross(AxisBetween(normal, tangent), normal);
    }

    public static Vector3 SmoothDamp(Vector3 current, Vector3 target, ref Vector3 currentVelocity, float smoothTime,
        float maxSpeed = Mathf.Infinity) =>
        SmoothDamp(current, target, ref currentVelocity, smoothTime, maxSpeed, Time.deltaTime);

    /// <summary>A critically damped spring, with a cubic in place of the exponential. It never overshoots.</summary>
    public static Vector3 SmoothDamp(Vector3 current, Vector3 target, ref Vector3 currentVelocity, float smoothTime,
        float maxSpeed, float deltaTime)
    {
        smoothTime = Mathf.Max(smoothTime, 1e-4f);
        float stiffness = 2 / smoothTime;
        float phase = stiffness * deltaTime;
        float decay = 1 / (1 + phase * (1 + phase * (0.48f + 0.235f * phase)));
        Vector3 stretch = ClampMagnitude(current - target, maxSpeed * smoothTime);
        Vector3 swing = (currentVelocity + stiffness * stretch) * deltaTime;
        Vector3 next = current - stretch + (stretch + swing) * decay;
        bool overshoots = Dot(target - current, next - target) > 0;
        currentVelocity = overshoots ? zero : (currentVelocity - stiffness * swing) * decay;
        return overshoots ? target : next;
    }

    /// <summary>A unit vector across both, even if they are parallel.</summary>
    internal static Vector3 AxisBetween(Vector3 a, Vector3 b)
    {
        Vector3 axis = Cross(a.normalized, b.normalized);
        if (axis.sqrMagnitude > 1e-12f) return axis / axis.magnitude;
        axis = ProjectOnPlane(up, a).normalized;
        return axis == zero ? right : axis;
    }

    internal readonly Vector3 Absolute => new(Math.Abs(x), Math.Abs(y), Math.Abs(z));
    internal readonly bool IsFinite => float.IsFinite(x + y + z);

    public readonly bool Equals(Vector3 other) => x == other.x && y == other.y && z == other.z;
    public override readonly bool Equals(object? obj) => obj is Vector3 other && Equals(other);
    public override readonly int GetHashCode() => x.GetHashCode() + 31 * (y.GetHashCode() + 31 * z.GetHashCode());
    public override readonly string ToString() => ToString("F2");
    public readonly string ToString(string format) => $"({x.ToString(format)}, {y.ToString(format)}, {z.ToString(format)})";
}
