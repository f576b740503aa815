using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Feelbench;

/// <summary>What the folder ProjectSettings says, with Unity's defaults for what it lacks.</summary>
internal sealed class ProjectSettings
{
    private readonly Project project;
    private readonly Node player;
    private readonly int inputHandler;

    public ProjectSettings(Project project)
    {
        this.project = project;
        const string versionFile = "ProjectSettings/ProjectVersion.txt";
        string[] words = project.Has(versionFile) ? Encoding.UTF8.GetString(project.Bytes(versionFile)).Split() : [];
        Version = words.Length > 1 && char.IsDigit(words[1].FirstOrDefault()) ? words[1] : "6000.0.0f1";
        player = Read("ProjectSettings");
        inputHandler = player.Has("activeInputHandler") ? player["activeInputHandler"].Int
            : player == Node.Nothing ? 2 : player["enableNativePlatformBackendsForNewInputSystem"].Int * (2 - player["disableOldInputManagerSupport"].Int);

        Node time = Read("TimeManager"), step = time["Fixed Timestep"];
        double seconds = step.IsMapping ? step["m_Count"].Number * step["m_Rate"]["m_Denominator"].Number / step["m_Rate"]["m_Numerator"].Number : step.Number;
        double hz = seconds > 0 ? 1 / seconds : 50;
        FixedHz = Math.Abs(hz - Math.Round(hz)) < 1e-4 * hz ? Math.Round(hz) : hz;
        LongestFrame = time.Has("Maximum Allowed Timestep") ? time["Maximum Allowed Timestep"].Number : 1.0 / 3;
        TimeScale = time.Has("m_TimeScale") ? time["m_TimeScale"].Number : 1;

        Node tags = Read("TagManager");
        Tags = [.. tags["tags"].Items.Select(each => each.Text)];
        Layers = tags.Has("layers") ? [.. tags["layers"].Items.Select(each => each.Text)] : ["Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI"];
        Axes = Read("InputManager") is { IsMapping: true } input ? [.. input["m_Axes"].Items.Select(AxisEntry.Read)] : AxisEntry.Usual;

        Node build = Read("EditorBuildSettings");
        BuildScenes = [.. build["m_Scenes"].Items.Where(each => each["enabled"].Int != 0).Select(each => each["path"].Text)];
        ProjectActions = build["m_configObjects"]["com.unity.input.settings.actions"];
        string? inputSettings = project.PathOf(build["m_configObjects"]["com.unity.input.settings"].Guid, true);
        TakesInputInFixedSteps = inputSettings is not null && project.Documents(inputSettings).Exists(each => each.Node["m_UpdateMode"].Int == 2);
    }

    public string Version { get; }
    public double FixedHz { get; }
    public double LongestFrame { get; }
    public double TimeScale { get; }
    public string[] Tags { get; }
    public string[] Layers { get; }
    public AxisEntry[] Axes { get; }
    public List<string> BuildScenes { get; }
    public Node ProjectActions { get; }
    public bool TakesInputInFixedSteps { get; }
    public bool HasInputManager => inputHandler != 1;

    /// <summary>The symbols of a build for Windows.</summary>
    public IEnumerable<string> Defines()
    {
        List<string> all = ["UNITY_STANDALONE", "UNITY_STANDALONE_WIN", "UNITY_64", "ENABLE_MONO", "CSHARP_7_3_OR_NEWER", "NET_STANDARD_2_0"];
        if (HasInputManager) all.Add("ENABLE_LEGACY_INPUT_MANAGER");
        if (inputHandler != 0) all.Add("ENABLE_INPUT_SYSTEM");
        int[] own = [.. Version.Split('.').Take(2).Select(part => int.TryParse(part, CultureInfo.InvariantCulture, out int number) ? number : 0), 0];
        all.AddRange([$"UNITY_{own[0]}", $"UNITY_{own[0]}_{own[1]}"]);
        all.AddRange(
            from major in new[] { 5, 2017, 2018, 2019, 2020, 2021, 2022, 2023, 6000 }
            from minor in Enumerable.Range(0, 10)
            where major < own[0] || (major == own[0] && minor <= own[1])
            select $"UNITY_{major}_{minor}_OR_NEWER");
        Node symbols = player["scriptingDefineSymbols"];
        return all.Concat($"{symbols["1"].Text};{symbols["Standalone"].Text}".Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries));
    }

    public Document? Document(string name) => project.Documents($"ProjectSettings/{name}.asset").FirstOrDefault();
    private Node Read(string name) => Document(name)?.Node ?? Node.Nothing;
}
