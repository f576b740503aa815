using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;

namespace Feelbench;

/// <summary>A file of C#, with the class that a scene means by it. One with an error in its syntax is left out of the build.</summary>
internal sealed record Script(string File, string Class, int ErrorLine, string Error);

/// <summary>A field, property, method or local. Types are named as reflection names them.</summary>
internal sealed record Symbol(string Type, string Name, bool IsLocal);

[Flags]
internal enum Effect
{
    None = 0,

    /// <summary>It moves a rigid body or a character controller that the script keeps, or changes gravity or time.</summary>
    MovesBody = 1,
    MovesSelf = 2,
    TurnsSelf = 4,

    /// <summary>It changes some other transform, body or collider.</summary>
    MovesOther = 8,

    /// <summary>It returns, breaks, throws or waits, and so decides whether what follows it runs.</summary>
    Leaves = 16,
}

/// <summary>
/// A simple statement, or the head of a compound one. Numbers are indices of symbols, but for `Parent`, the statement that it is
/// inside. The words are what it reads and writes in feelbench's terms, and `Inputs` and `Texts` the keys and strings that it names.
/// </summary>
internal sealed record Statement(string File, int Line, int LastLine, int Routine, int Parent, Effect Effect,
    int[] Reads, int[] Writes, int[] Calls, int[] Assigns, string[] ReadWords, string[] WriteWords, string[] Inputs, string[] Texts);

internal enum ValueKind { Real, Whole, Flag }

/// <summary>
/// What a script gives a field, by its bytes: an initializer, or a plain number that a method of the class `Assigner` assigns. `Part`
/// is that of a vector. The value is NaN unless it is known when compiling.
/// </summary>
internal sealed record Literal(string File, int Line, int Begin, int End, int Field, string Part, ValueKind Kind, string Suffix,
    double Value, bool IsFormula, bool IsStatic, string Assigner, string Refusal);

/// <summary>Code that could not be compiled, and is skipped. It has no name if it only follows from another gap.</summary>
internal sealed record Gap(string File, int Line, int LastLine, string Name, string Error, bool SoundsLikeMotion);

/// <summary>What the compiler has learnt about the scripts, for the host.</summary>
internal sealed class Facts
{
    public List<Script> Scripts { get; } = [];
    public List<Symbol> Symbols { get; } = [];
    public List<Statement> Statements { get; } = [];
    public List<Literal> Literals { get; } = [];
    public List<Gap> Gaps { get; } = [];
    public bool UsesFiles { get; set; }
    public bool UsesThreads { get; set; }

    public static Facts Load(string path)
    {
        using var reader = new BinaryReader(new MemoryStream(File.ReadAllBytes(path)));
        var facts = new Facts { UsesFiles = reader.ReadBoolean(), UsesThreads = reader.ReadBoolean() };
        foreach (System.Collections.IList list in facts.Lists)
        {
            ConstructorInfo maker = list.GetType().GenericTypeArguments[0].GetConstructors()[0];
            ParameterInfo[] parts = maker.GetParameters();
            for (int left = reader.ReadInt32(); left > 0; left--) list.Add(maker.Invoke(Array.ConvertAll(parts, part => Read(reader, part.ParameterType))));
        }
        return facts;
    }

    public void Save(string path)
    {
        using var writer = new BinaryWriter(File.Create(path));
        writer.Write(UsesFiles);
        writer.Write(UsesThreads);
        foreach (System.Collections.IList list in Lists)
        {
            Type type = list.GetType().GenericTypeArguments[0];
            PropertyInfo[] parts = Array.ConvertAll(type.GetConstructors()[0].GetParameters(), part => type.GetProperty(part.Name!)!);
            writer.Write(list.Count);
            foreach (object each in list) Array.ForEach(parts, part => Write(writer, part.GetValue(each)!));
        }
    }

    private System.Collections.IList[] Lists => [Scripts, Symbols, Statements, Literals, Gaps];

    private static void Write(BinaryWriter writer, object value)
    {
        if (value is string text) writer.Write(text);
        else if (value is bool flag) writer.Write(flag);
        else if (value is double number) writer.Write(number);
        else writer.Write(value is Array sized ? sized.Length : (int)value);
        foreach (object item in value as Array ?? Array.Empty<int>()) Write(writer, item);
    }

    private static object Read(BinaryReader reader, Type type)
    {
        if (type == typeof(string)) return reader.ReadString();
        if (type == typeof(bool)) return reader.ReadBoolean();
        if (type == typeof(double)) return reader.ReadDouble();
        int whole = reader.ReadInt32();
        if (!type.IsArray) return type.IsEnum ? Enum.ToObject(type, whole) : whole;
        Array items = type == typeof(int[]) ? new int[whole] : new string[whole];
        for (int i = 0; i < whole; i++) items.SetValue(Read(reader, type.GetElementType()!), i);
        return items;
    }
}
