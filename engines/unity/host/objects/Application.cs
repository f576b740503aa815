using System;
using System.Collections.Generic;
using Feelbench;

namespace UnityEngine;

public enum RuntimePlatform
{
    OSXEditor = 0, OSXPlayer = 1, WindowsPlayer = 2, WindowsEditor = 7, IPhonePlayer = 8, Android = 11, LinuxPlayer = 13,
    LinuxEditor = 16, WebGLPlayer = 17, PS4 = 25, XboxOne = 27, tvOS = 31, Switch = 32, PS5 = 38,
}

public enum DeviceType { Unknown, Handheld, Console, Desktop }

public enum CursorLockMode { None, Locked, Confined }

/// <summary>A build for Windows, with the focus.</summary>
public static class Application
{
    public static bool isPlaying => true;
    public static bool isFocused => true;
    public static bool isEditor => false;
    public static bool isBatchMode => false;
    public static bool isMobilePlatform => false;
    public static bool isConsolePlatform => false;
    public static RuntimePlatform platform => RuntimePlatform.WindowsPlayer;
    public static string unityVersion => World.Now.Project.Settings.Version;
    public static string persistentDataPath => World.Now.Project.Scratch.Saves;
    public static string temporaryCachePath => persistentDataPath;
    public static string dataPath => World.Now.Project.Scratch.Assets;
    public static string streamingAssetsPath => dataPath + "/StreamingAssets";
    public static int targetFrameRate { get => World.Now.Kept(-1); set => World.Now.Keep(value); }
    public static bool runInBackground { get => World.Now.Kept(false); set => World.Now.Keep(value); }

    public static bool IsPlaying(Object obj) => true;
    public static void OpenURL(string url) { }
    public static void Quit(int exitCode = 0) => World.Now.Faults.End("the game quits");
}

public static class SystemInfo
{
    public static DeviceType deviceType => DeviceType.Desktop;
}

public static class QualitySettings
{
    public static int vSyncCount { get => World.Now.Kept(0); set => World.Now.Keep(value); }
}

public static class Screen
{
    public static int width => 1920;
    public static int height => 1080;
    public static float dpi => 96;
    public static Rect safeArea => new(0, 0, width, height);
    public static bool fullScreen { get => World.Now.Kept(true); set => World.Now.Keep(value); }
}

public static class Cursor
{
    public static bool visible { get => World.Now.Kept(true); set => World.Now.Keep(value); }
    public static CursorLockMode lockState { get => World.Now.Kept(CursorLockMode.None); set => World.Now.Keep(value); }
}

public static class Debug
{
    public static bool isDebugBuild => false;

    public static void Log(object? message, Object? context = null) { }
    public static void LogWarning(object? message, Object? context = null) { }
    public static void LogError(object? message, Object? context = null) { }
    public static void LogException(Exception exception, Object? context = null) { }
    public static void LogFormat(params object?[] parts) { }
    public static void LogWarningFormat(params object?[] parts) { }
    public static void LogErrorFormat(params object?[] parts) { }
    public static void Assert(bool condition, params object?[] parts) { }
    public static void Break() { }
    public static void DrawLine(Vector3 start, Vector3 end, Color color = default, float duration = 0, bool depthTest = true) { }
    public static void DrawRay(Vector3 start, Vector3 dir, Color color = default, float duration = 0, bool depthTest = true) { }
}

/// <summary>Empty at the start of each run.</summary>
public static class PlayerPrefs
{
    private static Dictionary<string, object> Saved => World.Now.Preferences;

    public static void SetInt(string key, int value) => Saved[key] = value;
    public static void SetFloat(string key, float value) => Saved[key] = value;
    public static void SetString(string key, string value) => Saved[key] = value;
    public static int GetInt(string key, int defaultValue = 0) => Saved.GetValueOrDefault(key) as int? ?? defaultValue;
    public static float GetFloat(string key, float defaultValue = 0) => Saved.GetValueOrDefault(key) as float? ?? defaultValue;
    public static string GetString(string key, string defaultValue = "") => Saved.GetValueOrDefault(key) as string ?? defaultValue;
    public static bool HasKey(string key) => Saved.ContainsKey(key);
    public static void DeleteKey(string key) => Saved.Remove(key);
    public static void DeleteAll() => Saved.Clear();
    public static void Save() { }
}
