using System.Runtime.InteropServices;
using UnityEngine;

namespace Feelbench;

/// <summary>The functions and structs of lib/feelbench/api/c/feelbench_c.h, which says what they mean.</summary>
internal static unsafe class Native
{
    private const string Library = "feelbench_c";

    public enum ShapeKind { Convex, Polygon, Chain, Mesh }

    public enum YamlKind { Scalar, Mapping, Sequence, End }

    public static void Load(string path) => NativeLibrary.SetDllImportResolver(
        typeof(Native).Assembly, (name, _, _) => name == Library ? NativeLibrary.Load(path) : 0);

    public static string Error => Marshal.PtrToStringUTF8(fb_error()) ?? "";
    public static int Checked(int result) => result >= 0 ? result : throw new UnityException(Error);

    public static long Hash(byte[] text)
    {
        fixed (byte* first = text) return fb_hash(first, text.Length);
    }

    [DllImport(Library)] public static extern nint fb_scene_new(int dims);
    [DllImport(Library)] public static extern void fb_scene_free(nint scene);
    [DllImport(Library)] public static extern int fb_collider_new(nint scene);
    [DllImport(Library)] public static extern int fb_collider_clear(nint scene, int collider);
    [DllImport(Library)] public static extern int fb_collider_add(nint scene, int collider, Shape* shape);
    [DllImport(Library)] public static extern int fb_collider_set(nint scene, int collider, ColliderState* state);
    [DllImport(Library)] public static extern int fb_collider_ignore(nint scene, int a, int b, int ignored);
    [DllImport(Library)] public static extern Meeting* fb_meetings(nint scene);
    [DllImport(Library)] public static extern int fb_query(nint scene, Query* query);
    [DllImport(Library)] public static extern int fb_move_character(nint scene, int body, CharacterMove* move, Moved* moved);
    [DllImport(Library)] public static extern int fb_step_rigid(nint scene, int body, RigidStep* step, Moved* moved);
    [DllImport(Library)] public static extern int fb_parse_yaml(byte* text, int length, Yaml* parsed);
    [DllImport(Library)] private static extern long fb_hash(byte* text, int length);
    [DllImport(Library)] private static extern nint fb_error();

    public readonly record struct Vector(double X, double Y, double Z)
    {
        public static implicit operator Vector(Vector3 v) => new(v.x, v.y, v.z);
        public static implicit operator Vector3(Vector v) => new((float)v.X, (float)v.Y, (float)v.Z);
    }

    public struct Shape
    {
        public Vector* Points;
        public int Count;
        public ShapeKind Kind;
        public double Radius;
    }

    public struct ColliderState
    {
        public Vector Origin, Velocity;
        public double Friction, Bounciness;
        public int FrictionCombine, BounceCombine, Layer, Body, IsTrigger, OneWay;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Meeting
    {
        public Vector Point, Normal;
        public double Distance;
        public int Collider, Own, Inside, Unused;
    }

    public struct Query
    {
        public Shape* Shape;
        public Vector Origin, Direction;
        public double Range;
        public int Mask, Own;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Moved
    {
        public Vector Shift, Velocity, FreeVelocity;
        public int Floor, Wall, Ceiling;
    }

    public struct CharacterMove
    {
        public Vector Motion;
        public double SlopeLimit, StepOffset, SkinWidth, MinMoveDistance;
        public int Mask, Collider;
    }

    public struct RigidStep
    {
        public int* Colliders;
        public Vector Velocity, Acceleration, Freedom;
        public double Dt, LinearDamping, BounceThreshold, ContactOffset;
        public int ColliderCount, VelocityIterations, PositionIterations, Continuous, Placed, Mask;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct YamlEvent
    {
        public YamlKind Kind;
        public int Line, Begin, End, ValueBegin, ValueEnd;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Yaml
    {
        public YamlEvent* Events;
        public byte* Values;
        public int ErrorLine;
    }
}
