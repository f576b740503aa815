using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>A piece of a collider, or what a query casts. Its points are along the world's axes, from an origin.</summary>
internal readonly record struct Shape(Vector3[] Points, float Radius = 0, Native.ShapeKind Kind = Native.ShapeKind.Convex)
{
    /// <summary>Lest a flat box have no inside.</summary>
    private const float Thinnest = 1e-5f;

    public static readonly Shape Point = Ball(0);

    public static Shape Ball(float radius, Vector3 centre = default) => new([centre], Math.Abs(radius));

    /// <summary>The height takes in both caps.</summary>
    public static Shape Capsule(Vector3 centre, Vector3 axis, float radius, float height)
    {
        Vector3 half = Squared(axis) * Math.Max(height / 2 - radius, 0);
        return new([centre - half, centre + half], radius);
    }

    /// <summary>From the vectors to the middles of three of its sides.</summary>
    public static Shape Box(Vector3 centre, Vector3 x, Vector3 y, Vector3 z)
    {
        (x, y, z) = (Squared(x), Squared(y), Squared(z));
        var corners = new Vector3[8];
        for (int i = 0; i < 8; i++) corners[i] = centre + (x * (i % 2 * 2 - 1) + y * (i / 2 % 2 * 2 - 1) + z * (i / 4 * 2 - 1));
        return new(corners);
    }

    public static Shape Box(Vector3 centre, Vector3 half, Quaternion turn)
    {
        half = Vector3.Max(half.Absolute, Vector3.one * Thinnest);
        return Box(centre, turn * Vector3.right * half.x, turn * Vector3.up * half.y, turn * Vector3.forward * half.z);
    }

    public static Shape Rectangle(Vector2 centre, Vector2 x, Vector2 y, float radius = 0)
    {
        (x, y) = (Squared(x), Squared(y));
        return new([centre - x - y, centre + x - y, centre + x + y, centre - x + y], radius);
    }

    public static Shape Rectangle(Vector2 size, float degrees)
    {
        var turn = Quaternion.AngleAxis(degrees, Vector3.forward);
        return Rectangle(default, turn * new Vector3(size.x / 2, 0), turn * new Vector3(0, size.y / 2));
    }

    public static Shape Capsule2D(Vector2 centre, Vector2 size, CapsuleDirection2D direction, Quaternion turn)
    {
        bool upright = direction == CapsuleDirection2D.Vertical;
        Vector2 axis = ((Vector2)(turn * (upright ? Vector3.up : Vector3.right))).normalized;
        return Capsule(centre, axis, Math.Abs(upright ? size.x : size.y) / 2, Math.Abs(upright ? size.y : size.x));
    }

    public static Bounds BoundsOf(List<Shape> shapes, bool isFlat)
    {
        if (shapes.Count == 0) return default;
        (Vector3 low, Vector3 high) = (Vector3.positiveInfinity, Vector3.negativeInfinity);
        foreach (Shape shape in shapes)
        {
            var reach = new Vector3(shape.Radius, shape.Radius, isFlat ? 0 : shape.Radius);
            foreach (Vector3 point in shape.Points) (low, high) = (Vector3.Min(low, point - reach), Vector3.Max(high, point + reach));
        }
        return new((low + high) / 2, high - low);
    }

    public bool IsLike(Shape other) => Radius == other.Radius && Kind == other.Kind && Points.SequenceEqual(other.Points);

    /// <summary>A quarter turn leaves a trace of rounding on the other axes, which would make a box a hull.</summary>
    private static Vector3 Squared(Vector3 v)
    {
        float trace = 1e-6f * v.magnitude;
        return new(Math.Abs(v.x) < trace ? 0 : v.x, Math.Abs(v.y) < trace ? 0 : v.y, Math.Abs(v.z) < trace ? 0 : v.z);
    }
}
