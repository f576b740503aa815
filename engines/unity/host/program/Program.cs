using System;
using System.IO;
using System.Linq;
using System.Threading;

namespace Feelbench;

/// <summary>
/// Plays one job after another in the workspace that is its argument. For each line of its input it reads job.json, and writes
/// result.json and rows.bin. Meanwhile it says twice a second what it is doing.
/// </summary>
internal static class Program
{
    /// <summary>Loading may take this many times as long as a frame may.</summary>
    private const int LoadingAllowance = 3;
    private const double Glance = 0.5;

    private static readonly TextWriter Output = TextWriter.Synchronized(new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true });
    private static string workspace = "";
    private static double timeout;
    private static volatile string? doing;

    /// <summary>Counts up while the game makes headway.</summary>
    public static long Frames;

    /// <summary>Null between jobs.</summary>
    public static string? Doing
    {
        get => doing;
        set => (doing, Frames) = (value, Frames + 1);
    }

    private static void Main(string[] arguments)
    {
        workspace = arguments[0];
        using var input = new StreamReader(Console.OpenStandardInput());
        Console.SetOut(TextWriter.Null);
        Console.SetError(TextWriter.Null);
        Console.SetIn(TextReader.Null);
        Node described = Node.OfJson(File.ReadAllBytes(Path.Join(workspace, "project.json")));
        Native.Load(described["native"].Text);
        var project = new Project(described, workspace);
        Environment.CurrentDirectory = workspace;
        new Thread(() => Watch(project)) { IsBackground = true }.Start();
        while (input.ReadLine() is not null)
        {
            Node job = Node.OfJson(File.ReadAllBytes(Path.Join(workspace, "job.json")));
            (timeout, Doing) = (job["timeout"].Number, "reading the project");
            Answer(Do(project, job));
        }
        Environment.Exit(0);
    }

    private static Record Do(Project project, Node job)
    {
        try
        {
            (Record result, Rows rows) = job.Has("plan") ? Play(project, Job.Read(job)) : new SceneChoice(project, job["scene"].Text, job["node"].Text, job["alone"].Number != 0).Survey();
            rows.Save(Path.Join(workspace, "rows.bin"));
            result["is_clean"] = !World.Now.Code.Facts.UsesThreads;
            return result;
        }
        catch (Exception error)
        {
            return Failure(project, error as Refusal ?? new(default, error is Hang or IOException or UnauthorizedAccessException ? error.Message
                : error is NoPlayer ? "the game does not make its player in this run" : $"the stand-in for Unity has failed: {error}"), error is Refusal && !Hooks.IsHung);
        }
    }

    private static (Record, Rows) Play(Project project, Job job)
    {
        using var run = new Run(project, job);
        World world = run.World;
        run.Begin();
        if (world.Stage.Unreadable is { } unknown && !world.Stage.IsArena)
        {
            // A player that only stands is what a folder's scenario has, beside its profile.
            if (job.Input.Length > 0 || job.Position is not null) throw new Refusal(unknown.Place, $"{unknown.Message}. Play in boxes of your own with game.arena, or use the profile");
            (Record result, Rows rows) = Play(project, job with { Plan = job.Plan with { NeedsFloor = true } });
            if (job.Frames > 0) result["warnings"] = new[] { $"{project.Show(unknown.Place)}: {unknown.Message}, so the player stands on a plain floor" };
            return (result, rows);
        }
        Doing = "playing";
        run.Play(job.Frames);
        if (!Hooks.IsHung) world.Faults.Judge();
        if (world.Faults.Ending is { } ending) throw ending;
        return (new() { ["texts"] = run.Rows!.Texts, ["warnings"] = world.Faults.Warnings.Select(each => $"{project.Show(each.Place)}: {each.Message}") }, run.Rows);
    }

    private static Record Failure(Project project, Refusal refusal, bool isClean) =>
        new() { ["error"] = $"{project.Show(refusal.Place)}: {refusal.Message}", ["is_over"] = refusal.IsOver, ["is_clean"] = isClean };

    private static void Answer(Record result)
    {
        Doing = null;
        result.Save(Path.Join(workspace, "result.json"));
        Output.Write("\n#feelbench done\n");
    }

    /// <summary>A script that hangs is first asked to throw at the next turn of its loop, which gives its line.</summary>
    private static void Watch(Project project)
    {
        (long seen, double stuck) = (0, 0);
        while (true)
        {
            Thread.Sleep(TimeSpan.FromSeconds(Glance));
            if (Doing is not { } work) continue;
            Output.Write($"\n#feelbench {work}\n");
            (seen, stuck) = (Volatile.Read(ref Frames), Volatile.Read(ref Frames) == seen && work is "loading" or "playing" ? stuck + Glance : 0);
            double allowed = timeout * (work == "loading" ? LoadingAllowance : 1);
            if (stuck > allowed) Hooks.IsHung = true;
            if (stuck <= allowed + 2) continue;
            Answer(Failure(project, new(default, $"a frame has taken over {allowed} s, in {World.Now.Scripts.Running?.GetType().Name ?? "the game"}; if it is only slow, raise game.timeout"), false));
            Environment.Exit(1);
        }
    }
}
