using System;

namespace UnityEngine;

[Serializable]
public record struct Color
{
    public float r, g, b, a;

    public Color(float r, float g, float b, float a = 1) => (this.r, this.g, this.b, this.a) = (r, g, b, a);

    public static Color white => new(1, 1, 1);
    public static Color black => new(0, 0, 0);
    public static Color red => new(1, 0, 0);
    public static Color green => new(0, 1, 0);
    public static Color blue => new(0, 0, 1);
    public static Color yellow => new(1, 0.92f, 0.016f);
    public static Color cyan => new(0, 1, 1);
    public static Color magenta => new(1, 0, 1);
    public static Color gray => new(0.5f, 0.5f, 0.5f);
    public static Color grey => gray;
    public static Color clear => default;

    public static Color Lerp(Color a, Color b, float t) => Vector4.Lerp(a, b, t);
    public static Color operator +(Color a, Color b) => (Vector4)a + (Vector4)b;
    public static Color operator -(Color a, Color b) => (Vector4)a - (Vector4)b;
    public static Color operator *(Color a, Color b) => new(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a);
    public static Color operator *(Color a, float b) => (Vector4)a * b;
    public static Color operator *(float b, Color a) => a * b;
    public static Color operator /(Color a, float b) => (Vector4)a / b;
    public static implicit operator Vector4(Color c) => new(c.r, c.g, c.b, c.a);
    public static implicit operator Color(Vector4 v) => new(v.x, v.y, v.z, v.w);
}

[Serializable]
public struct Color32(byte r, byte g, byte b, byte a)
{
    public byte r = r, g = g, b = b, a = a;

    public static implicit operator Color(Color32 c) => new Color(c.r, c.g, c.b, c.a) / 255;
    public static implicit operator Color32(Color c) => new(Part(c.r), Part(c.g), Part(c.b), Part(c.a));
    private static byte Part(float share) => (byte)Mathf.Round(Mathf.Clamp01(share) * 255);
}
