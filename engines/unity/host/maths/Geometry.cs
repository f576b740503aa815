using System;

namespace UnityEngine;

[Serializable]
public record struct Bounds
{
    [SerializeField] private Vector3 m_Center;
    [SerializeField] private Vector3 m_Extent;

    public Bounds(Vector3 center, Vector3 size) => (m_Center, m_Extent) = (center, size * 0.5f);

    public Vector3 center { readonly get => m_Center; set => m_Center = value; }
    public Vector3 extents { readonly get => m_Extent; set => m_Extent = value; }
    public Vector3 size { readonly get => m_Extent * 2; set => m_Extent = value * 0.5f; }
    public Vector3 min { readonly get => m_Center - m_Extent; set => SetMinMax(value, max); }
    public Vector3 max { readonly get => m_Center + m_Extent; set => SetMinMax(min, value); }

    public void SetMinMax(Vector3 min, Vector3 max) => this = new((min + max) * 0.5f, max - min);
    public void Expand(float amount) => Expand(Vector3.one * amount);
    public void Expand(Vector3 amount) => m_Extent += amount * 0.5f;
    public void Encapsulate(Vector3 point) => SetMinMax(Vector3.Min(min, point), Vector3.Max(max, point));
    public void Encapsulate(Bounds bounds) => SetMinMax(Vector3.Min(min, bounds.min), Vector3.Max(max, bounds.max));
    public readonly Vector3 ClosestPoint(Vector3 point) => Vector3.Max(min, Vector3.Min(max, point));
    public readonly bool Contains(Vector3 point) => ClosestPoint(point).Equals(point);
    public readonly float SqrDistance(Vector3 point) => (ClosestPoint(point) - point).sqrMagnitude;
    public readonly bool Intersects(Bounds bounds) => new Bounds(center, size + bounds.size).Contains(bounds.center);
}

[Serializable]
public record struct Rect
{
    public float x, y, width, height;

    public Rect(float x, float y, float width, float height) => (this.x, this.y, this.width, this.height) = (x, y, width, height);
    public Rect(Vector2 position, Vector2 size) : this(position.x, position.y, size.x, size.y) { }

    public static Rect zero => default;
    public static Rect MinMaxRect(float xmin, float ymin, float xmax, float ymax) => new(xmin, ymin, xmax - xmin, ymax - ymin);
    public Vector2 position { readonly get => new(x, y); set => this = new(value, size); }
    public Vector2 size { readonly get => new(width, height); set => this = new(position, value); }
    public Vector2 center { readonly get => position + size / 2; set => position = value - size / 2; }
    public Vector2 min { readonly get => position; set => this = new(value, max - value); }
    public Vector2 max { readonly get => position + size; set => size = value - min; }
    public float xMin { readonly get => x; set => min = new(value, y); }
    public float yMin { readonly get => y; set => min = new(x, value); }
    public float xMax { readonly get => x + width; set => width = value - x; }
    public float yMax { readonly get => y + height; set => height = value - y; }

    public readonly bool Contains(Vector3 point) => point.x >= x && point.x < xMax && point.y >= y && point.y < yMax;
    public readonly bool Overlaps(Rect other) => other.xMax > x && other.x < xMax && other.yMax > y && other.y < yMax;
}

public struct Ray(Vector3 origin, Vector3 direction)
{
    private Vector3 unit = direction.normalized;

    public Vector3 origin { get; set; } = origin;
    public Vector3 direction { readonly get => unit; set => unit = value.normalized; }
    public readonly Vector3 GetPoint(float distance) => origin + unit * distance;
}

public struct Ray2D(Vector2 origin, Vector2 direction)
{
    private Vector2 unit = direction.normalized;

    public Vector2 origin { get; set; } = origin;
    public Vector2 direction { readonly get => unit; set => unit = value.normalized; }
    public readonly Vector2 GetPoint(float distance) => origin + unit * distance;
}

public struct Plane(Vector3 inNormal, float d)
{
    public Plane(Vector3 inNormal, Vector3 inPoint) : this(inNormal, -Vector3.Dot(inNormal.normalized, inPoint)) { }
    public Plane(Vector3 a, Vector3 b, Vector3 c) : this(Vector3.Cross(b - a, c - a), a) { }

    public Vector3 normal { get; set; } = inNormal.normalized;
    public float distance { get; set; } = d;

    public void SetNormalAndPosition(Vector3 inNormal, Vector3 inPoint) => this = new(inNormal, inPoint);
    public readonly float GetDistanceToPoint(Vector3 point) => Vector3.Dot(normal, point) + distance;
    public readonly bool GetSide(Vector3 point) => GetDistanceToPoint(point) > 0;
    public readonly Vector3 ClosestPointOnPlane(Vector3 point) => point - normal * GetDistanceToPoint(point);

    public readonly bool Raycast(Ray ray, out float enter)
    {
        float nearing = -Vector3.Dot(ray.direction, normal);
        enter = nearing == 0 ? 0 : GetDistanceToPoint(ray.origin) / nearing;
        return enter > 0;
    }
}
