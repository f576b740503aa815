using System;
using System.IO;
using System.Linq;
using Feelbench;
using UnityEngine.Events;

namespace UnityEngine.SceneManagement;

public enum LoadSceneMode { Single, Additive }

public readonly record struct Scene(string path)
{
    public string name => Path.GetFileNameWithoutExtension(path) ?? "";
    public int buildIndex => World.Now.Project.Settings.BuildScenes.IndexOf(path);
    public bool isLoaded => World.Now.Scenes.Contains(path);
    public bool IsValid() => isLoaded;
    public GameObject[] GetRootGameObjects() => [.. World.Now.Objects.Where(each => each.transform.parent is null)];
}

public sealed class AsyncOperation : YieldInstruction
{
    public bool isDone { get; internal set; }
    public float progress => isDone ? 1 : 0;
    public bool allowSceneActivation { get; set; } = true;
}

public static class SceneManager
{
    public static event UnityAction<Scene, LoadSceneMode> sceneLoaded
    {
        add => World.Now.SceneLoaded += value;
        remove => World.Now.SceneLoaded -= value;
    }

    public static int sceneCount => World.Now.Scenes.Count;
    public static int sceneCountInBuildSettings => World.Now.Project.Settings.BuildScenes.Count;

    public static Scene GetActiveScene() => new(World.Now.Scenes.FirstOrDefault(""));
    public static Scene GetSceneAt(int index) => new(World.Now.Scenes[index]);
    public static Scene GetSceneByName(string name) => new(World.Now.Scenes.Find(path => IsNamed(path, name)) ?? "");
    public static void LoadScene(int sceneBuildIndex, LoadSceneMode mode = default) => LoadSceneAsync(sceneBuildIndex, mode);
    public static void LoadScene(string sceneName, LoadSceneMode mode = default) => LoadSceneAsync(sceneName, mode);

    public static AsyncOperation LoadSceneAsync(int sceneBuildIndex, LoadSceneMode mode = default) =>
        LoadSceneAsync(World.Now.Project.Settings.BuildScenes.ElementAtOrDefault(sceneBuildIndex) ?? "", mode);

    public static AsyncOperation LoadSceneAsync(string sceneName, LoadSceneMode mode = default)
    {
        World world = World.Now;
        var loading = new AsyncOperation();
        if (mode == LoadSceneMode.Single)
        {
            world.Faults.End("the game changes its scene");
        }
        else if (world.Project.Scenes.FirstOrDefault(path => IsNamed(path, sceneName)) is { } found)
        {
            world.Scripts.Timers.Add(new(null, null, 0, () =>
            {
                world.Wake(world.Load(found), found, mode);
                loading.isDone = true;
            }), 0);
        }
        return loading;
    }

    private static bool IsNamed(string path, string name) =>
        path == name || ("/" + path).EndsWith($"/{name}.unity", StringComparison.OrdinalIgnoreCase);
}
