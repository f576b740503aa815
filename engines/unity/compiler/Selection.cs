using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Feelbench;

/// <summary>Chooses the scripts to compile: those that a scene uses, and any that declares a name which those mention.</summary>
internal static class Selection
{
    public static List<Source> Needed(string project, IEnumerable<string> scripts, IEnumerable<string> roots, IEnumerable<string> defines, Facts facts)
    {
        var options = new CSharpParseOptions(LanguageVersion.CSharp11, preprocessorSymbols: defines.Where(SyntaxFacts.IsValidIdentifier));
        Source[] all = [.. scripts.AsParallel().AsOrdered().Select(file => new Source(file, File.ReadAllBytes(Path.Join(project, file)), options))];
        ILookup<string, Source> declaring = all.SelectMany(source => Declared(source).Select(name => (name, source))).ToLookup(each => each.name, each => each.source);
        HashSet<string> first = [.. roots];
        List<Source> needed = [.. all.Where(each => first.Contains(each.File) || each.Tree.GetText().ToString().Contains("RuntimeInitializeOnLoadMethod"))];
        HashSet<Source> taken = [.. needed];
        HashSet<string> mentioned = [];
        for (int next = 0; next < needed.Count; next++)
        {
            foreach (SyntaxToken token in needed[next].Root.DescendantTokens().Where(each => each.IsKind(SyntaxKind.IdentifierToken)))
            {
                if (mentioned.Add(token.ValueText)) needed.AddRange(declaring[token.ValueText].Where(taken.Add));
            }
            // A scene names the class of a managed reference, which no script need mention.
            if (next + 1 == needed.Count && mentioned.Contains("SerializeReference"))
                needed.AddRange(all.Where(each => PlainBases(each).Any(name => mentioned.Contains(name) && declaring.Contains(name)) && taken.Add(each)));
        }
        return needed.FindAll(source => IsSound(source, facts));
    }

    private static IEnumerable<SyntaxNode> Declarations(Source source) =>
        source.Root.DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax or TypeDeclarationSyntax);

    private static IEnumerable<string> Declared(Source source) => Declarations(source).Select(node => node switch
    {
        BaseTypeDeclarationSyntax { Parent: not TypeDeclarationSyntax } type => type.Identifier.ValueText,
        DelegateDeclarationSyntax type => type.Identifier.ValueText,
        MethodDeclarationSyntax { ParameterList.Parameters: [var own, ..] } method when own.Modifiers.Any(SyntaxKind.ThisKeyword) => method.Identifier.ValueText,
        _ => null,
    }).OfType<string>();

    private static IEnumerable<string> PlainBases(Source source) => Declarations(source).OfType<TypeDeclarationSyntax>()
        .Where(type => type.AttributeLists.ToString().Contains("Serializable")).SelectMany(type => type.BaseList?.Types ?? default).Select(each => each.Type.GetLastToken().ValueText);

    /// <summary>Also takes out what the preprocessor has dealt with, so that no later edit can cut a directive from its end.</summary>
    private static bool IsSound(Source source, Facts facts)
    {
        if (source.Tree.GetDiagnostics().FirstOrDefault(each => each.Severity == DiagnosticSeverity.Error && each.Id != "CS1029") is { } error)
        {
            facts.Scripts.Add(new(source.File, "", source.LineAt(error.Location.SourceSpan.Start), error.GetMessage(System.Globalization.CultureInfo.InvariantCulture)));
            return false;
        }
        if (!source.Root.ContainsDirectives) return true;
        foreach (SyntaxTrivia trivia in source.Root.DescendantTrivia().Where(each => each.IsDirective || each.IsKind(SyntaxKind.DisabledTextTrivia))) source.Blank(trivia.FullSpan);
        source.Commit();
        return true;
    }
}
