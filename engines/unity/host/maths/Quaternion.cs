using System;

namespace UnityEngine;

[Serializable]
public struct Quaternion(float x, float y, float z, float w) : IEquatable<Quaternion>
{
    public const float kEpsilon = 1e-6f;

    public float x = x;
    public float y = y;
    public float z = z;
    public float w = w;

    private Quaternion(Vector3 axis, float w) : this(axis.x, axis.y, axis.z, w) { }

    public static Quaternion identity => new(0, 0, 0, 1);
    public readonly Quaternion normalized => Normalize(this);
    public readonly float this[int index] => index switch { 0 => x, 1 => y, 2 => z, _ => w };
    private readonly Vector3 Axis => new(x, y, z);

    /// <summary>The turn about z, then x, then y, each from 0 to 360.</summary>
    public Vector3 eulerAngles
    {
        readonly get
        {
            double a = x, b = y, c = z, d = w, size = a * a + b * b + c * c + d * d;
            double sinePitch = size == 0 ? 0 : 2 * (d * a - b * c) / size;
            static float Degrees(double radians) =>
                (float)(radians * 180 / Math.PI) is var angle && angle < -1e-4f ? angle + 360 : angle;
            if (Math.Abs(sinePitch) > 0.9999999)
                return new(sinePitch > 0 ? 90 : 270, Degrees(Math.Atan2(2 * (d * b - a * c), size - 2 * (b * b + c * c))), 0);
            return new(Degrees(Math.Asin(sinePitch)),
                Degrees(Math.Atan2(2 * (d * b + a * c), size - 2 * (a * a + b * b))),
                Degrees(Math.Atan2(2 * (d * c + a * b), size - 2 * (a * a + c * c))));
        }
        set => this = Euler(value);
    }

    public void Set(float newX, float newY, float newZ, float newW) => this = new(newX, newY, newZ, newW);
    public void Normalize() => this = normalized;
    public void SetLookRotation(Vector3 view) => this = LookRotation(view);
    public void SetLookRotation(Vector3 view, Vector3 up) => this = LookRotation(view, up);
    public void SetFromToRotation(Vector3 fromDirection, Vector3 toDirection) => this = FromToRotation(fromDirection, toDirection);

    public readonly void ToAngleAxis(out float angle, out Vector3 axis)
    {
        Quaternion unit = normalized;
        float sine = unit.Axis.magnitude;
        angle = 2 * Mathf.Atan2(sine, unit.w) * Mathf.Rad2Deg;
        axis = sine < 1e-9f ? Vector3.right : unit.Axis / sine;
    }

    public static Quaternion operator *(Quaternion lhs, Quaternion rhs) =>
        new(lhs.w * rhs.Axis + rhs.w * lhs.Axis + Vector3.Cross(lhs.Axis, rhs.Axis), lhs.w * rhs.w - Vector3.Dot(lhs.Axis, rhs.Axis));

    public static Vector3 operator *(Quaternion rotation, Vector3 point)
    {
        Vector3 twice = 2 * Vector3.Cross(rotation.Axis, point);
        return point + rotation.w * twice + Vector3.Cross(rotation.Axis, twice);
    }

    public static bool operator ==(Quaternion lhs, Quaternion rhs) => Dot(lhs, rhs) > 1 - kEpsilon;
    public static bool operator !=(Quaternion lhs, Quaternion rhs) => !(lhs == rhs);

    public static float Dot(Quaternion a, Quaternion b) => a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    public static Quaternion Inverse(Quaternion rotation) => new(-rotation.Axis, rotation.w);
    public static Quaternion Euler(Vector3 euler) => Euler(euler.x, euler.y, euler.z);
    public static Quaternion Lerp(Quaternion a, Quaternion b, float t) => LerpUnclamped(a, b, Mathf.Clamp01(t));
    public static Quaternion LerpUnclamped(Quaternion a, Quaternion b, float t) => Blend(a, 1 - t, b, t);
    public static Quaternion Slerp(Quaternion a, Quaternion b, float t) => SlerpUnclamped(a, b, Mathf.Clamp01(t));
    public static Quaternion LookRotation(Vector3 forward) => LookRotation(forward, Vector3.up);

    public static Quaternion Euler(float x, float y, float z) =>
        AngleAxis(y, Vector3.up) * AngleAxis(x, Vector3.right) * AngleAxis(z, Vector3.forward);

    public static Quaternion Normalize(Quaternion q) =>
        MathF.Sqrt(Dot(q, q)) is var size && size > 1e-20f ? new(q.Axis / size, q.w / size) : identity;

    public static Quaternion AngleAxis(float angle, Vector3 axis)
    {
        if (angle == 0 || axis.sqrMagnitude < 1e-12f) return identity;
        (double sine, double cosine) = Math.SinCos(angle * (Math.PI / 360));
        return new(axis * ((float)sine / axis.magnitude), (float)cosine);
    }

    public static float Angle(Quaternion a, Quaternion b) =>
        Math.Abs(Dot(a, b)) is var cosine && cosine > 1 - kEpsilon ? 0 : 2 * Mathf.Acos(cosine) * Mathf.Rad2Deg;

    public static Quaternion RotateTowards(Quaternion from, Quaternion to, float maxDegreesDelta) =>
        Angle(from, to) is var angle and > 0 ? SlerpUnclamped(from, to, Mathf.Min(1, maxDegreesDelta / angle)) : to;

    public static Quaternion FromToRotation(Vector3 fromDirection, Vector3 toDirection)
    {
        Vector3 from = fromDirection.normalized, to = toDirection.normalized;
        if (from == Vector3.zero || to == Vector3.zero) return identity;
        float angle = Mathf.Atan2(Vector3.Cross(from, to).magnitude, Vector3.Dot(from, to));
        return AngleAxis(angle * Mathf.Rad2Deg, Vector3.AxisBetween(from, to));
    }

    public static Quaternion LookRotation(Vector3 forward, Vector3 upwards)
    {
        Quaternion aimed = FromToRotation(Vector3.forward, forward);
        Vector3 top = Vector3.ProjectOnPlane(upwards, forward).normalized;
        if (forward.normalized == Vector3.zero || top == Vector3.zero) return aimed;
        Vector3 has = aimed * Vector3.up;
        float roll = Mathf.Atan2(Vector3.Dot(Vector3.Cross(has, top), forward.normalized), Vector3.Dot(has, top));
        return (AngleAxis(roll * Mathf.Rad2Deg, forward) * aimed).normalized;
    }

    public static Quaternion SlerpUnclamped(Quaternion a, Quaternion b, float t)
    {
        float cosine = Math.Abs(Dot(a, b));
        if (cosine > 0.9999f) return LerpUnclamped(a, b, t);
        float angle = Mathf.Acos(cosine);
        return Blend(a, Mathf.Sin((1 - t) * angle), b, Mathf.Sin(t * angle));
    }

    /// <summary>By the shorter way round.</summary>
    private static Quaternion Blend(Quaternion a, float ofA, Quaternion b, float ofB)
    {
        if (Dot(a, b) < 0) ofB = -ofB;
        return new Quaternion(a.Axis * ofA + b.Axis * ofB, a.w * ofA + b.w * ofB).normalized;
    }

    public readonly bool Equals(Quaternion other) => Axis.Equals(other.Axis) && w == other.w;
    public override readonly bool Equals(object? obj) => obj is Quaternion other && Equals(other);
    public override readonly int GetHashCode() => Axis.GetHashCode() * 31 + w.GetHashCode();
    public override readonly string ToString() => $"({x:F5}, {y:F5}, {z:F5}, {w:F5})";
}
