using System;

namespace UnityEngine;

/// <summary>Only the matrices of transforms: the last row is always 0, 0, 0, 1.</summary>
[Serializable]
public readonly struct Matrix4x4
{
    internal readonly Vector3 X, Y, Z, Origin;

    internal Matrix4x4(Vector3 x, Vector3 y, Vector3 z, Vector3 origin) => (X, Y, Z, Origin) = (x, y, z, origin);

    public static Matrix4x4 identity => Scale(Vector3.one);
    public float determinant => Vector3.Dot(X, Vector3.Cross(Y, Z));
    public Quaternion rotation => Quaternion.LookRotation(Z, Y);
    public Vector3 lossyScale => new(X.magnitude * Mathf.Sign(determinant), Y.magnitude, Z.magnitude);

    public Matrix4x4 inverse
    {
        get
        {
            float over = determinant == 0 ? 0 : 1 / determinant;
            Vector3 a = Vector3.Cross(Y, Z) * over, b = Vector3.Cross(Z, X) * over, c = Vector3.Cross(X, Y) * over;
            var turned = new Matrix4x4(new(a.x, b.x, c.x), new(a.y, b.y, c.y), new(a.z, b.z, c.z), default);
            return new(turned.X, turned.Y, turned.Z, -turned.MultiplyVector(Origin));
        }
    }

    public Vector3 GetPosition() => Origin;
    public Vector4 GetColumn(int index) => index switch { 0 => X, 1 => Y, 2 => Z, _ => new Vector4(Origin.x, Origin.y, Origin.z, 1) };
    public Vector3 MultiplyVector(Vector3 vector) => X * vector.x + Y * vector.y + Z * vector.z;
    public Vector3 MultiplyPoint3x4(Vector3 point) => MultiplyVector(point) + Origin;
    public Vector3 MultiplyPoint(Vector3 point) => MultiplyPoint3x4(point);

    public static Matrix4x4 Translate(Vector3 vector) => TRS(vector, Quaternion.identity, Vector3.one);
    public static Matrix4x4 Rotate(Quaternion q) => TRS(default, q, Vector3.one);
    public static Matrix4x4 Scale(Vector3 vector) => TRS(default, Quaternion.identity, vector);

    public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) =>
        new(q * Vector3.right * s.x, q * Vector3.up * s.y, q * Vector3.forward * s.z, pos);

    public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) =>
        new(lhs.MultiplyVector(rhs.X), lhs.MultiplyVector(rhs.Y), lhs.MultiplyVector(rhs.Z), lhs.MultiplyPoint3x4(rhs.Origin));

    public static Vector4 operator *(Matrix4x4 lhs, Vector4 vector)
    {
        Vector3 moved = lhs.MultiplyVector(vector) + lhs.Origin * vector.w;
        return new(moved.x, moved.y, moved.z, vector.w);
    }
}
