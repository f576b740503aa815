using System;
using System.IO;
using System.Linq;

namespace Feelbench;

/// <summary>The folders that a game sees as its own, so that what it writes never reaches the project or its saved games.</summary>
internal sealed class Scratch(Project project, string workspace)
{
    private static readonly string[] DataEndings = [".json", ".txt", ".xml", ".csv", ".tsv", ".ini", ".cfg", ".yaml", ".yml", ".bytes", ".dat"];

    private string Top => Path.Join(workspace, "game").Replace('\\', '/');
    public string Saves => Top + "/saves";
    public string Assets => Top + "/Assets";

    /// <summary>Makes them as at a first start, with a copy of each file that a game might read for itself.</summary>
    public void Reset()
    {
        Environment.CurrentDirectory = workspace;
        foreach (string folder in new[] { Top, Path.Join(workspace, "home") })
        {
            if (Directory.Exists(folder)) Directory.Delete(folder, true);
            Directory.CreateDirectory(folder);
        }
        Directory.CreateDirectory(Saves);
        Directory.CreateDirectory(Assets);
        foreach (string file in project.Files.Where(each => DataEndings.Contains(Path.GetExtension(each).ToLowerInvariant()) && !each.StartsWith("Packages/", StringComparison.Ordinal)))
        {
            string copy = Path.Join(file.StartsWith("Assets/", StringComparison.Ordinal) ? Top : Assets, file);
            Directory.CreateDirectory(Path.GetDirectoryName(copy)!);
            File.Copy(Path.Join(project.Folder, file), copy);
        }
        Environment.CurrentDirectory = Top;
    }
}
