using Feelbench;

namespace UnityEngine;

/// <summary>Seeded by the scenario. Its draws are not Unity's.</summary>
public static class Random
{
    public static float value => World.Now.Random.NextSingle();
    public static Vector2 insideUnitCircle => InsideBall(new(1, 1, 0));
    public static Vector3 insideUnitSphere => InsideBall(Vector3.one);
    public static Vector3 onUnitSphere => insideUnitSphere.normalized;
    public static Quaternion rotation => Quaternion.LookRotation(onUnitSphere, onUnitSphere);
    public static Quaternion rotationUniform => rotation;

    public static void InitState(int seed) => World.Now.Random = new(seed);
    public static float Range(float minInclusive, float maxInclusive) => Mathf.Lerp(minInclusive, maxInclusive, value);
    public static int Range(int minInclusive, int maxExclusive) => minInclusive + (int)(((double)maxExclusive - minInclusive) * value);
    public static Color ColorHSV(params float[] ranges) => new(value, value, value);

    private static Vector3 InsideBall(Vector3 axes)
    {
        while (true)
        {
            Vector3 point = Vector3.Scale(axes, new(Range(-1f, 1f), Range(-1f, 1f), Range(-1f, 1f)));
            if (point.sqrMagnitude <= 1) return point;
        }
    }
}
