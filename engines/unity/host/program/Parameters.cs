using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Feelbench;

/// <summary>A number or a flag of the game. `Now` is what its field holds at present, and `Symbol` is -1 for the engine's.</summary>
internal sealed record Parameter(List<string> Names, int Rank, ValueKind Kind, Site Site, double Now, int Symbol, HashSet<string> Classes, string Refusal = "");

/// <summary>Walks the running game for its values, and finds where each takes effect.</summary>
internal sealed class Parameters
{
    private const int MostDepth = 5, MostItems = 16;

    private static readonly Dictionary<string, string> EnginesOwn = new()
    {
        ["Mass"] = "mass",
        ["GravityScale"] = "gravityScale",
        ["LinearDamping"] = "linearDamping",
        ["slopeLimit"] = "slopeLimit",
        ["stepOffset"] = "stepOffset",
        ["skinWidth"] = "skinWidth",
        ["minMoveDistance"] = "minMoveDistance",
        ["friction"] = "friction",
        ["dynamicFriction"] = "dynamicFriction",
        ["bounciness"] = "bounciness",
        ["m_Gravity"] = "gravity",
    };

    private readonly World world;
    private readonly Facts facts;
    private readonly Dictionary<(string, string), int> symbols = [];
    private readonly ILookup<int, int> literals;
    private readonly HashSet<object> open = new(ReferenceEqualityComparer.Instance);

    /// <summary>`counts` tells the classes of other scripts in the scene whose values are wanted.</summary>
    public Parameters(World world, bool isFlat, Func<HashSet<string>, bool> counts)
    {
        (this.world, facts) = (world, world.Code.Facts);
        for (int i = 0; i < facts.Symbols.Count; i++)
        {
            if (!facts.Symbols[i].IsLocal) symbols[(facts.Symbols[i].Type, facts.Symbols[i].Name)] = i;
        }
        literals = Enumerable.Range(0, facts.Literals.Count).ToLookup(i => facts.Literals[i].Field);
        GameObject player = world.Player!;
        HashSet<string> own = [];
        foreach (GameObject owner in player.Below(true).Concat(world.Objects).Distinct())
        {
            bool isPlayers = owner.transform.IsChildOf(player.transform);
            string path = (isPlayers ? Players.PathOf(owner)[(Players.PathOf(player).LastIndexOf('/') + 1)..] : owner.name.Replace("(Clone)", "")).Replace('.', '_').Replace('/', '.');
            foreach (Component each in owner.Components)
            {
                bool isScript = each.GetType().Assembly == world.Code.Assembly;
                if (isScript && isPlayers) own.UnionWith(Flow.NamesOf([each.GetType()]));
                if (isScript ? isPlayers || counts(Flow.NamesOf([each.GetType()])) : ReferenceEquals(owner, player))
                    Visit(each, $"{path}.{each.GetType().Name}", each.Source, !isScript ? 2 : isPlayers ? 0 : 1, 0);
            }
        }
        PhysicsSettings settings = (isFlat ? world.Physics.Flat : world.Physics.Deep).Settings;
        Visit(settings, isFlat ? "Physics2D" : "Physics", settings.Source, 2, 0);
        AddStatics(own, counts);
    }

    /// <summary>By the keys of their sites.</summary>
    public Dictionary<string, Parameter> All { get; } = [];

    public int SymbolOf(FieldInfo field) => symbols.GetValueOrDefault((Flow.NameOf(field.DeclaringType!), Variable.NameOf(field)), -1);

    private static ValueKind? KindOf(Type type) => type == typeof(float) || type == typeof(double) ? ValueKind.Real : type == typeof(int) ? ValueKind.Whole : type == typeof(bool) ? ValueKind.Flag : null;

    /// <summary>With the digits that were written, not those of 32 bits.</summary>
    private static double Tidy(double value) => double.Parse(((float)value).ToString(CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);

    private void Visit(Object target, string path, Document? saved, int rank, int depth) => Visit(target, path, saved?.Node ?? Node.Nothing, saved, rank, depth);

    private void Visit(object target, string path, Node saved, Document? document, int rank, int depth)
    {
        if (depth > MostDepth || !open.Add(target)) return;
        Type type = target.GetType();
        foreach (FieldInfo field in SerializedField.AllFields(type))
        {
            bool isGames = field.DeclaringType!.Assembly == world.Code.Assembly;
            object? value = field.GetValue(target);
            if (value is null || !(isGames || value is PhysicsMaterial or PhysicsMaterial2D || (EnginesOwn.ContainsKey(field.Name) && type.Assembly != world.Code.Assembly))) continue;
            SerializedField? serialized = Array.Find(SerializedField.Of(type), each => each.Field == field);
            Node node = serialized?.In(saved) ?? Node.Nothing;
            string name = $"{path}.{(isGames ? Variable.NameOf(field) : EnginesOwn.GetValueOrDefault(field.Name, "material"))}";
            void AddNumber(string part, Node own, ValueKind kind, double now)
            {
                Site? site = SiteOf(field, type, part, own, now) ?? (part == "" && isGames && serialized is not null && document is not null && now == 0 && saved == document.Node
                    ? Site.Added(document, field.Name, world.Project.Bytes(document.Place.File!)) : null);
                if (site is not null) Add(new([part == "" ? name : $"{name}.{part}"], rank, kind, site, now, SymbolOf(field), Flow.NamesOf([type])));
            }
            if (KindOf(field.FieldType) is { } kind) AddNumber("", node, kind, Convert.ToDouble(value, CultureInfo.InvariantCulture));
            else if (value is Vector2 or Vector3) foreach (int i in Enumerable.Range(0, value is Vector2 ? 2 : 3)) AddNumber("xyz"[i..(i + 1)], node["xyz"[i..(i + 1)]], ValueKind.Real, (value as Vector3? ?? (Vector2)value)[i]);
            else if (value is IList list) for (int i = 0; i < Math.Min(list.Count, MostItems); i++) VisitItem(list[i], $"{name}.{i}", node[i], field, rank, depth);
            else VisitItem(value, name, node, field, rank, depth);
        }
        // An asset may be reached by several names, but a plain object that holds its owner would lead round in a circle.
        if (target is Object) open.Remove(target);
    }

    private void VisitItem(object? item, string name, Node saved, FieldInfo field, int rank, int depth)
    {
        if (item is float number && saved.End > 0) Add(new([name], rank, ValueKind.Real, Site.Of(saved), number, SymbolOf(field), []));
        if (item is ScriptableObject or PhysicsMaterial or PhysicsMaterial2D) Visit((Object)item, name, ((Object)item).Source, rank, depth + 1);
        else if (item is not (null or Object or Enum or Delegate) && item.GetType().Assembly == world.Code.Assembly) Visit(item, name, saved, null, rank, depth + 1);
    }

    /// <summary>A number that a method has assigned counts over the saved value, and that over the initializer.</summary>
    private Site? SiteOf(FieldInfo field, Type holder, string part, Node saved, double now)
    {
        HashSet<string> classes = Flow.NamesOf([holder]);
        int[] own = [.. literals[SymbolOf(field)].Where(i => facts.Literals[i].Part == part && world.Code.Taken[i] is not null)];
        Site At(int i) => Site.Of(i, facts.Literals[i], double.IsNaN(facts.Literals[i].Value) ? Tidy(world.Code.Taken[i]!.Value) : facts.Literals[i].Value);
        return own.Where(i => facts.Literals[i].Assigner != "" && (classes.Contains(facts.Literals[i].Assigner) || !holder.IsAssignableTo(typeof(Component))) && (float)world.Code.Taken[i]!.Value == (float)now).Select(At).LastOrDefault() ??
            (saved.End > 0 && saved.IsNumber ? Site.Of(saved) : own.Where(i => facts.Literals[i].Assigner == "").Select(At).FirstOrDefault());
    }

    private void AddStatics(HashSet<string> own, Func<HashSet<string>, bool> counts)
    {
        for (int i = 0; i < facts.Literals.Count; i++)
        {
            Literal literal = facts.Literals[i];
            Symbol symbol = facts.Symbols[literal.Field];
            if (!literal.IsStatic || literal.Assigner != "" || !(own.Contains(symbol.Type) || counts([symbol.Type]))) continue;
            double value = double.IsNaN(literal.Value) ? Tidy(world.Code.Taken[i] ?? double.NaN) : literal.Value;
            FieldInfo? field = world.Code.Taken[i] is null || literal.Part != "" ? null : world.Code.Assembly.GetType(symbol.Type) is { ContainsGenericParameters: false } type
                ? type.GetField(symbol.Name, BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic) : null;
            double now = field is null ? world.Overrides.GetValueOrDefault(Site.KeyOfLiteral(i), value) : Convert.ToDouble(field.GetValue(null), CultureInfo.InvariantCulture);
            string name = $"{symbol.Type.Split('`')[0].Replace('+', '.')}.{symbol.Name}.{literal.Part}".TrimEnd('.');
            Add(new([name], own.Contains(symbol.Type) ? 0 : 1, literal.Kind, Site.Of(i, literal, value), now, literal.Field, [symbol.Type], literal.Refusal));
        }
    }

    private void Add(Parameter parameter)
    {
        if (!double.IsFinite(parameter.Site.Value)) return;
        // Objects may share a name, and a script may be on one twice.
        string name = parameter.Names[0];
        if (All.TryGetValue(parameter.Site.Key, out Parameter? known))
        {
            if (known.Names.Count < MostItems && names.Add(name)) known.Names.Add(name);
            return;
        }
        for (int copy = 2; !names.Add(parameter.Names[0]); copy++) parameter.Names[0] = name.Insert(name.IndexOf('.'), $"_{copy}");
        All[parameter.Site.Key] = parameter;
    }

    private readonly HashSet<string> names = [];
}
