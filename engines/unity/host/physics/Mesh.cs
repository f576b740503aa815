using System;
using System.Linq;
using System.Runtime.InteropServices;
using Feelbench;

namespace UnityEngine;

public sealed class Mesh : Object
{
    public Vector3[] vertices { get; set; } = [];
    public int[] triangles { get; set; } = [];

    /// <summary>Why its shape is not known, if it is not.</summary>
    internal string? Unreadable { get; private init; }

    public void Clear() => (vertices, triangles) = ([], []);
    public void RecalculateNormals() { }
    public void RecalculateBounds() { }

    internal static Mesh InModel(string file) => new() { Unreadable = $"its mesh is in {file}, which only Unity can read" };

    /// <summary>One of the shapes that come with Unity, by its id.</summary>
    internal static Mesh BuiltIn(long id) => id switch
    {
        10202 => Lathed(4, (0, -0.5f), (MathF.Sqrt(0.5f), -0.5f), (MathF.Sqrt(0.5f), 0.5f), (0, 0.5f)),
        10206 => Lathed(20, (0, -1), (0.5f, -1), (0.5f, 1), (0, 1)),
        10207 => Rounded(0),
        10208 => Rounded(0.5f),
        10209 => new() { vertices = [new(-5, 0, -5), new(-5, 0, 5), new(5, 0, 5), new(5, 0, -5)], triangles = [0, 1, 2, 0, 2, 3] },
        10210 => new() { vertices = [new(-0.5f, -0.5f), new(-0.5f, 0.5f), new(0.5f, 0.5f), new(0.5f, -0.5f)], triangles = [0, 1, 2, 0, 2, 3] },
        _ => InModel("Unity's own resources"),
    };

    /// <summary>One that is saved in a scene or an asset, as ProBuilder's are.</summary>
    internal static Mesh Read(Node saved)
    {
        Node data = saved["m_VertexData"];
        Node[] channels = [.. data["m_Channels"].Items.Where(each => each["stream"].Int == 0 && each["dimension"].Int > 0)];
        byte[] bytes = Convert.FromHexString(data["_typelessdata"].Text), indices = Convert.FromHexString(saved["m_IndexBuffer"].Text);
        if (saved["m_MeshCompression"].Int != 0 || channels.Length == 0 || channels.Any(each => each["format"].Int > 3) || channels[0]["format"].Int != 0)
            return new() { Unreadable = "its mesh is compressed" };
        int stride = channels.Max(each => each["offset"].Int + (each["dimension"].Int & 15) * (each["format"].Int switch { 0 => 4, 1 => 2, _ => 1 }));
        return new()
        {
            vertices = [.. Enumerable.Range(0, data["m_VertexCount"].Int).Select(i => MemoryMarshal.Read<Vector3>(bytes.AsSpan(i * stride)))],
            triangles = saved["m_IndexFormat"].Int == 1
                ? MemoryMarshal.Cast<byte, int>(indices).ToArray()
                : Array.ConvertAll(MemoryMarshal.Cast<byte, ushort>(indices).ToArray(), index => (int)index),
        };
    }

    private static Mesh Rounded(float halfLength) => Lathed(16, [.. Enumerable.Range(0, 10).Select(step =>
    {
        float latitude = (step < 5 ? step - 4 : step - 5) * Mathf.PI / 8;
        return (0.5f * Mathf.Cos(latitude), 0.5f * Mathf.Sin(latitude) + (step < 5 ? -halfLength : halfLength));
    })]);

    /// <summary>An outline, from the bottom up, turned about y.</summary>
    private static Mesh Lathed(int sides, params (float Radius, float Height)[] outline)
    {
        static float Tidy(float length) => MathF.Round(length, 6);
        Vector3 At(int ring, int side) => new(
            Tidy(outline[ring].Radius * Mathf.Cos((side + 0.5f) * 2 * Mathf.PI / sides)), outline[ring].Height,
            Tidy(outline[ring].Radius * Mathf.Sin((side + 0.5f) * 2 * Mathf.PI / sides)));
        Vector3[] corners = [..
            from ring in Enumerable.Range(0, outline.Length - 1)
            from side in Enumerable.Range(0, sides)
            from corner in new[] { At(ring, side), At(ring + 1, side), At(ring + 1, side + 1), At(ring, side), At(ring + 1, side + 1), At(ring, side + 1) }
            select corner];
        return new() { vertices = corners, triangles = [.. Enumerable.Range(0, corners.Length)] };
    }
}
