using System;
using System.Collections.Generic;
using System.Linq;

namespace Feelbench;

/// <summary>The statements that the player's motion can depend on, and the symbols that those read.</summary>
internal sealed record Slice(HashSet<int> Statements, HashSet<int> Symbols, HashSet<string> OwnTypes, HashSet<int> OwnRoutines);

/// <summary>Follows data and control backwards through the scripts. It goes by names, not by objects or by order, so it errs towards too much.</summary>
internal sealed class Flow(Facts facts)
{
    private const Effect Moves = Effect.MovesBody | Effect.MovesSelf;

    private readonly Dictionary<string, Slice> slices = [];
    private readonly List<Statement> all = facts.Statements;
    private ILookup<int, int>? byRoutine, byWritten, byCalled;

    private ILookup<int, int> ByRoutine => byRoutine ??= Index(each => [each.Routine]);

    /// <summary>With their base classes, as the compiler names them.</summary>
    public static HashSet<string> NamesOf(IEnumerable<Type> types)
    {
        HashSet<string> names = [];
        foreach (Type type in types)
        {
            for (Type? at = type; at is not null; at = at.BaseType) names.Add(NameOf(at));
        }
        return names;
    }

    public static string NameOf(Type type) => (type.IsGenericType ? type.GetGenericTypeDefinition() : type).FullName ?? "";

    public string TypeOf(Statement statement) => facts.Symbols[statement.Routine].Type;
    public IEnumerable<int> At(string file, int line, int lastLine) => Enumerable.Range(0, all.Count).Where(i => all[i].File == file && all[i].Line <= lastLine && all[i].LastLine >= line);
    public IEnumerable<Statement> In(IEnumerable<int> routines) => routines.SelectMany(each => ByRoutine[each]).Order().Select(i => all[i]);

    /// <summary>The routines of these types, and all that those call.</summary>
    public HashSet<int> ReachedFrom(HashSet<string> types, Func<string, bool>? named = null)
    {
        HashSet<int> reached = [.. ByRoutine.Select(each => each.Key).Where(each => types.Contains(facts.Symbols[each].Type) && named?.Invoke(facts.Symbols[each].Name) != false)];
        for (Stack<int> open = new(reached); open.TryPop(out int routine);)
        {
            foreach (int called in ByRoutine[routine].SelectMany(i => all[i].Calls).Where(reached.Add)) open.Push(called);
        }
        return reached;
    }

    public bool ReadsInput(Type type) => In(ReachedFrom(NamesOf([type]))).Any(each => each.Inputs.Length > 0);
    public bool MovesAnything(IEnumerable<Type> types, Effect effects = Moves | Effect.MovesOther) => In(ReachedFrom(NamesOf(types))).Any(each => (each.Effect & effects) != 0);

    /// <summary>For the scripts on the player itself, those on it or below it, and those that were seen to move it.</summary>
    public Slice SliceFor(IEnumerable<Type> onRoot, IEnumerable<Type> onPlayer, IEnumerable<Type> movers)
    {
        HashSet<string>[] sets = [NamesOf(onRoot), NamesOf(onPlayer), NamesOf(movers)];
        string key = string.Join("|", sets.Select(each => string.Join(",", each.Order(StringComparer.Ordinal))));
        return slices.TryGetValue(key, out Slice? known) ? known : slices[key] = Cut(sets[0], [.. sets[1], .. sets[2]], sets[2]);
    }

    private ILookup<int, int> Index(Func<Statement, int[]> keys) => Enumerable.Range(0, all.Count).SelectMany(i => keys(all[i]).Select(key => (key, i))).ToLookup(each => each.key, each => each.i);

    private Slice Cut(HashSet<string> onRoot, HashSet<string> own, HashSet<string> movers)
    {
        (byWritten, byCalled) = (byWritten ?? Index(each => each.Writes), byCalled ?? Index(each => each.Calls));
        var slice = new Slice([], [], own, ReachedFrom(own));
        HashSet<int> acting = [], ofMovers = ReachedFrom(movers);
        Stack<int> open = [];
        void Take(IEnumerable<int> statements)
        {
            foreach (int each in statements.Where(slice.Statements.Add)) open.Push(each);
        }

        // Scripts elsewhere count for what they write, but not for every road by which one of them could come to call another.
        void Acts(int routine)
        {
            if (!acting.Add(routine)) return;
            foreach (int caller in byCalled[routine].Where(i => slice.OwnRoutines.Contains(all[i].Routine) || TypeOf(all[i]) == facts.Symbols[routine].Type))
            {
                Take([caller]);
                Acts(all[caller].Routine);
            }
        }

        foreach (int i in slice.OwnRoutines.SelectMany(each => ByRoutine[each]))
        {
            bool isOwn = own.Contains(TypeOf(all[i]));
            // Until a script has been seen to move the player, any that might does.
            Effect counts = ofMovers.Contains(all[i].Routine) ? Effect.MovesBody | Effect.MovesOther | (isOwn ? Effect.MovesSelf | Effect.TurnsSelf : Effect.None)
                : onRoot.Contains(TypeOf(all[i])) ? Moves
                : movers.Count == 0 ? Effect.MovesBody : Effect.None;
            if ((all[i].Effect & counts) == 0) continue;
            Take([i]);
            Acts(all[i].Routine);
        }
        while (open.TryPop(out int i))
        {
            Statement statement = all[i];
            if (statement.Parent >= 0) Take([statement.Parent]);
            Take(ByRoutine[statement.Routine].Where(other => other < i && all[other].Effect.HasFlag(Effect.Leaves)));
            foreach (int read in statement.Reads.Where(slice.Symbols.Add))
            {
                Take(byWritten[read]);
                foreach (int writer in byWritten[read].Where(each => !facts.Symbols[read].IsLocal && all[each].Routine != read)) Acts(all[writer].Routine);
            }
        }
        return slice;
    }
}
