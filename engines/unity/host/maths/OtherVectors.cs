using System;

namespace UnityEngine;

[Serializable]
public record struct Vector4
{
    public float x, y, z, w;

    public Vector4(float x, float y, float z = 0, float w = 0) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

    public static Vector4 zero => default;
    public static Vector4 one => new(1, 1, 1, 1);
    public readonly float this[int index] => index switch { 0 => x, 1 => y, 2 => z, _ => w };
    public readonly float sqrMagnitude => Dot(this, this);
    public readonly float magnitude => MathF.Sqrt(sqrMagnitude);
    public readonly Vector4 normalized => magnitude > Vector3.kEpsilon ? this / magnitude : zero;
    public override readonly string ToString() => $"({x:F2}, {y:F2}, {z:F2}, {w:F2})";

    public static float Dot(Vector4 a, Vector4 b) => a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    public static Vector4 Lerp(Vector4 a, Vector4 b, float t) => a + (b - a) * Mathf.Clamp01(t);
    public static Vector4 operator +(Vector4 a, Vector4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static Vector4 operator -(Vector4 a, Vector4 b) => a + b * -1;
    public static Vector4 operator *(Vector4 a, float d) => new(a.x * d, a.y * d, a.z * d, a.w * d);
    public static Vector4 operator *(float d, Vector4 a) => a * d;
    public static Vector4 operator /(Vector4 a, float d) => new(a.x / d, a.y / d, a.z / d, a.w / d);
    public static implicit operator Vector4(Vector3 v) => new(v.x, v.y, v.z);
    public static implicit operator Vector4(Vector2 v) => new(v.x, v.y);
    public static implicit operator Vector3(Vector4 v) => new(v.x, v.y, v.z);
    public static implicit operator Vector2(Vector4 v) => new(v.x, v.y);
}

[Serializable]
public record struct Vector2Int
{
    public int x, y;

    public Vector2Int(int x, int y) => (this.x, this.y) = (x, y);

    public static Vector2Int zero => default;
    public static Vector2Int one => new(1, 1);
    public static Vector2Int right => new(1, 0);
    public static Vector2Int left => new(-1, 0);
    public static Vector2Int up => new(0, 1);
    public static Vector2Int down => new(0, -1);
    public readonly int sqrMagnitude => x * x + y * y;
    public readonly float magnitude => MathF.Sqrt(sqrMagnitude);
    public override readonly string ToString() => $"({x}, {y})";

    public static float Distance(Vector2Int a, Vector2Int b) => (a - b).magnitude;
    public static Vector2Int RoundToInt(Vector2 v) => (Vector2Int)Vector3Int.RoundToInt(v);
    public static Vector2Int FloorToInt(Vector2 v) => (Vector2Int)Vector3Int.FloorToInt(v);
    public static Vector2Int CeilToInt(Vector2 v) => (Vector2Int)Vector3Int.CeilToInt(v);
    public static Vector2Int operator +(Vector2Int a, Vector2Int b) => new(a.x + b.x, a.y + b.y);
    public static Vector2Int operator -(Vector2Int a, Vector2Int b) => new(a.x - b.x, a.y - b.y);
    public static Vector2Int operator -(Vector2Int a) => a * -1;
    public static Vector2Int operator *(Vector2Int a, int b) => new(a.x * b, a.y * b);
    public static Vector2Int operator *(int b, Vector2Int a) => a * b;
    public static Vector2Int operator /(Vector2Int a, int b) => new(a.x / b, a.y / b);
    public static implicit operator Vector2(Vector2Int v) => new(v.x, v.y);
    public static explicit operator Vector3Int(Vector2Int v) => new(v.x, v.y);
}

[Serializable]
public record struct Vector3Int
{
    public int x, y, z;

    public Vector3Int(int x, int y, int z = 0) => (this.x, this.y, this.z) = (x, y, z);

    public static Vector3Int zero => default;
    public static Vector3Int one => new(1, 1, 1);
    public static Vector3Int right => new(1, 0);
    public static Vector3Int left => new(-1, 0);
    public static Vector3Int up => new(0, 1);
    public static Vector3Int down => new(0, -1);
    public static Vector3Int forward => new(0, 0, 1);
    public static Vector3Int back => new(0, 0, -1);
    public readonly int sqrMagnitude => x * x + y * y + z * z;
    public readonly float magnitude => MathF.Sqrt(sqrMagnitude);
    public override readonly string ToString() => $"({x}, {y}, {z})";

    public static float Distance(Vector3Int a, Vector3Int b) => (a - b).magnitude;
    public static Vector3Int RoundToInt(Vector3 v) => new(Mathf.RoundToInt(v.x), Mathf.RoundToInt(v.y), Mathf.RoundToInt(v.z));
    public static Vector3Int FloorToInt(Vector3 v) => new(Mathf.FloorToInt(v.x), Mathf.FloorToInt(v.y), Mathf.FloorToInt(v.z));
    public static Vector3Int CeilToInt(Vector3 v) => -FloorToInt(-v);
    public static Vector3Int operator +(Vector3Int a, Vector3Int b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static Vector3Int operator -(Vector3Int a, Vector3Int b) => a + -b;
    public static Vector3Int operator -(Vector3Int a) => a * -1;
    public static Vector3Int operator *(Vector3Int a, int b) => new(a.x * b, a.y * b, a.z * b);
    public static Vector3Int operator *(int b, Vector3Int a) => a * b;
    public static implicit operator Vector3(Vector3Int v) => new(v.x, v.y, v.z);
    public static explicit operator Vector2Int(Vector3Int v) => new(v.x, v.y);
}
