using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>Chooses the scene to play, as a job with no plan asks.</summary>
internal sealed class SceneChoice(Project project, string named, string node, bool isAlone)
{
    private const int MostTried = 5;

    public (Record Answer, Rows Rows) Survey()
    {
        if (named == "") return FirstWithPlayer();
        string file = FileNamed();
        if (!file.EndsWith(".prefab", StringComparison.Ordinal)) return InScene(file, null);
        try
        {
            return new Survey(project, PlanFor("", file, true), isAlone).Take(null);
        }
        catch (Refusal alone) when (alone.MayNeedScene)
        {
            string guid = project.Meta(file)["guid"].Text;
            foreach ((string scene, bool hasIt) in Scenes().Where(project.IsText).Select(each => (each, guid != "" && project.Mentions(each, guid))).OrderBy(each => !each.Item2).Take(MostTried))
            {
                try
                {
                    return new Survey(project, PlanFor(scene, file, !hasIt), isAlone).Take($"{Path.GetFileName(file)} needs other objects, so it is played in {scene}. By itself: {project.Show(alone.Place)}: {alone.Message}");
                }
                catch (Exception error) when (error is Refusal or NoPlayer)
                {
                    // What the prefab itself lacks says more than what another scene does.
                }
            }
            throw;
        }
        catch (NoPlayer none)
        {
            throw NotFound(file, none);
        }
    }

    private IEnumerable<string> Scenes() => project.Settings.BuildScenes.Where(project.Has).Concat(project.Scenes).Distinct();

    private Plan PlanFor(string scene, string prefab, bool adds) =>
        new(scene, prefab, GameCode.For(project, new[] { scene, prefab }.Where(each => each != "")).Key) { AddsPrefab = adds, Player = node };

    private string FileNamed()
    {
        string wanted = named.Replace('\\', '/');
        if (Path.IsPathRooted(wanted)) wanted = Path.GetRelativePath(project.Folder, wanted).Replace('\\', '/');
        if (wanted.StartsWith("./", StringComparison.Ordinal)) wanted = wanted[2..];
        string[] playable = [.. project.Scenes, .. project.Files.Where(each => each.EndsWith(".prefab", StringComparison.Ordinal))];
        if (playable.Contains(wanted)) return wanted;
        string[] alike = Array.FindAll(playable, each => ("/" + each).EndsWith("/" + wanted, StringComparison.OrdinalIgnoreCase) || Path.GetFileNameWithoutExtension(each) == wanted);
        return alike is [var only] ? only : throw new Refusal(default, alike.Length > 1
            ? $"several files are called '{named}': {string.Join(", ", alike.Take(12))}"
            : $"there is no scene or prefab '{named}'; it has {string.Join(", ", playable.Take(12))}{(playable.Length > 12 ? " and more" : "")}");
    }

    private (Record, Rows) InScene(string scene, string? warning)
    {
        try
        {
            return new Survey(project, PlanFor(scene, "", false), isAlone).Take(warning);
        }
        catch (NoPlayer none)
        {
            throw NotFound(scene, none);
        }
    }

    private (Record, Rows) FirstWithPlayer()
    {
        string[] scenes = [.. Scenes()];
        if (scenes is [var only]) return InScene(only, null);
        foreach (string scene in scenes.Take(MostTried))
        {
            try
            {
                bool isFirst = scene == project.Settings.BuildScenes.FirstOrDefault();
                return new Survey(project, PlanFor(scene, "", false), isAlone).Take(isFirst ? null : $"{scene} is the first scene with a player, and is played; --scene or game.scene names another");
            }
            catch (NoPlayer)
            {
                // A menu.
            }
        }
        IEnumerable<string> others = scenes.Skip(MostTried).Concat(project.Files.Where(each => each.EndsWith(".prefab", StringComparison.Ordinal))).OrderBy(each => !each.Contains("player", StringComparison.OrdinalIgnoreCase));
        if (scenes.Length == 0 && others.ToArray() is [var prefab]) return new SceneChoice(project, prefab, node, isAlone).Survey();
        throw new Refusal(default, $"no scene was found that has {(node == "" ? "a player" : $"an object '{node}'")}; name a scene or a prefab with --scene, such as {string.Join(", ", others.Concat(scenes).Take(8))}");
    }

    private Refusal NotFound(string file, NoPlayer none) =>
        new(new(file), $"{(node == "" ? "no object seems to be the player; name it with --node" : $"there is no object '{node}'")}{(none.Message == "" ? "" : $"; it has {none.Message}")}");
}
