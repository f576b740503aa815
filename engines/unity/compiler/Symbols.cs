using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;

namespace Feelbench;

/// <summary>Numbers the symbols that scripts declare, and notes each file's class.</summary>
internal sealed class Symbols
{
    private readonly Facts facts;
    private readonly Dictionary<ISymbol, int> indices = new(SymbolEqualityComparer.Default);
    private readonly Dictionary<ISymbol, List<ISymbol>> overriders = new(SymbolEqualityComparer.Default);

    public Symbols(Compilation compilation, Facts facts)
    {
        this.facts = facts;
        INamedTypeSymbol[] types = [.. TypesIn(compilation.Assembly.GlobalNamespace)];
        foreach (INamedTypeSymbol type in types)
        {
            foreach (ISymbol member in type.GetMembers())
            {
                for (ISymbol? above = Overridden(member); above is not null; above = Overridden(above)) NoteOverride(above, member);
            }
            foreach (ISymbol promised in type.AllInterfaces.SelectMany(each => each.GetMembers())) NoteOverride(promised, type.FindImplementationForInterfaceMember(promised));
        }
        foreach (IGrouping<string, INamedTypeSymbol> file in types.Where(IsScript).SelectMany(type => type.Locations.Select(at => (at.SourceTree!.FilePath, type))).GroupBy(each => each.FilePath, each => each.type))
            facts.Scripts.Add(new(file.Key, NameOf(file.FirstOrDefault(type => type.Name == Path.GetFileNameWithoutExtension(file.Key)) ?? file.First()), 0, ""));
    }

    public static bool IsDeclared(ISymbol? symbol) => symbol is { Locations: [{ IsInSource: true }, ..] } and not (ITypeSymbol or INamespaceSymbol);

    /// <summary>As reflection has it.</summary>
    public static string NameOf(INamedTypeSymbol type) => type.ContainingType is { } outer ? $"{NameOf(outer)}+{type.MetadataName}"
        : type.ContainingNamespace.IsGlobalNamespace ? type.MetadataName : $"{type.ContainingNamespace.ToDisplayString()}.{type.MetadataName}";

    public int IndexOf(ISymbol symbol)
    {
        symbol = symbol is IMethodSymbol method ? method.AssociatedSymbol ?? method.ReducedFrom ?? method : symbol;
        // A setter's `value` is whatever is assigned to its property.
        if (symbol is IParameterSymbol { IsImplicitlyDeclared: true, ContainingSymbol: IMethodSymbol { AssociatedSymbol: { } property } }) symbol = property;
        symbol = symbol.OriginalDefinition;
        if (indices.TryGetValue(symbol, out int known)) return known;
        facts.Symbols.Add(new(symbol.ContainingType is { } type ? NameOf(type) : "", symbol.Name, symbol is not (IFieldSymbol or IPropertySymbol or IEventSymbol)));
        return indices[symbol] = facts.Symbols.Count - 1;
    }

    /// <summary>It, and all that a call of it may turn out to be.</summary>
    public IEnumerable<ISymbol> WithOverriders(ISymbol symbol) => (overriders.GetValueOrDefault(symbol.OriginalDefinition) ?? []).Prepend(symbol).Where(IsDeclared);

    private static IEnumerable<INamedTypeSymbol> TypesIn(INamespaceOrTypeSymbol outer) =>
        outer.GetMembers().OfType<INamespaceOrTypeSymbol>().SelectMany(each => each is INamedTypeSymbol type ? TypesIn(type).Prepend(type) : TypesIn(each));

    private static ISymbol? Overridden(ISymbol member) => (member as IMethodSymbol)?.OverriddenMethod ?? (ISymbol?)(member as IPropertySymbol)?.OverriddenProperty;

    private static bool IsScript(INamedTypeSymbol type)
    {
        for (INamedTypeSymbol? above = type; above is not null && type is { IsAbstract: false, IsGenericType: false }; above = above.BaseType)
        {
            if (above is { Name: "Object", ContainingNamespace.Name: "UnityEngine" }) return true;
        }
        return false;
    }

    private void NoteOverride(ISymbol above, ISymbol? own)
    {
        if (own is null) return;
        overriders.TryAdd(above.OriginalDefinition, []);
        overriders[above.OriginalDefinition].Add(own);
    }
}
