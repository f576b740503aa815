using System;
using System.Linq;
using System.Text;
using System.Text.Json;
using Feelbench;

namespace UnityEngine;

public class TextAsset(string text = "") : Object
{
    public string text { get; } = text;
    public byte[] bytes => Encoding.UTF8.GetBytes(text);
    public override string ToString() => text;
}

public static class Resources
{
    public static T? Load<T>(string path) where T : Object => (T?)Load(path, typeof(T));
    public static Object? Load(string path) => Load(path, typeof(Object));
    public static Object? Load(string path, Type systemTypeInstance) => Matching(name => name == Plain(path), systemTypeInstance).FirstOrDefault();
    public static Object[] LoadAll(string path, Type? systemTypeInstance = null) => Matching(name => IsIn(name, path), systemTypeInstance ?? typeof(Object));
    public static T[] LoadAll<T>(string path) where T : Object => [.. LoadAll(path, typeof(T)).Cast<T>()];
    public static T[] FindObjectsOfTypeAll<T>() where T : Object => Object.FindObjectsOfType<T>(true);

    private static string Plain(string path) => path.Replace('\\', '/').Trim('/').ToLowerInvariant();
    private static bool IsIn(string name, string folder) => Plain(folder) == "" || (name + "/").StartsWith(Plain(folder) + "/", StringComparison.Ordinal);

    private static Object[] Matching(Func<string, bool> accepts, Type type) =>
        [.. World.Now.Project.Resources.Where(each => accepts(each.Name)).Select(each => World.Now.Assets.Main(each.File, type)).OfType<Object>()];
}

/// <summary>It goes by the rules of serialized fields.</summary>
public static class JsonUtility
{
    public static T FromJson<T>(string json) => (T)FromJson(json, typeof(T));

    public static object FromJson(string json, Type type)
    {
        object made = Serializer.Make(type);
        FromJsonOverwrite(json, made);
        return made;
    }

    public static void FromJsonOverwrite(string json, object objectToOverwrite) =>
        new Serializer((_, _) => null).Fill(objectToOverwrite, Node.OfJson(json));

    public static string ToJson(object? obj, bool prettyPrint = false) =>
        obj is null ? "" : JsonSerializer.Serialize(Serializer.Plain(obj));
}
