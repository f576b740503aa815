using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Feelbench;

/// <summary>Drops the usings and attributes that cannot be found, and declares an empty class for each such type.</summary>
internal sealed class TypeRepair(Build build)
{
    private readonly HashSet<(string, int)> declared = [];
    private HashSet<string>? known;

    /// <summary>False if none of the errors is of these kinds.</summary>
    public bool Mend(Problem[] errors)
    {
        bool mended = false;
        foreach (Problem error in errors)
        {
            if (error is { Source: { } source, Node: { } node }) mended |= Mend(source, node, error.Id);
        }
        if (mended) build.Commit();
        return mended;
    }

    private bool Mend(Source source, SyntaxNode node, string id)
    {
        if (node.FirstAncestorOrSelf<SyntaxNode>(each => each is UsingDirectiveSyntax or AttributeSyntax or AttributeListSyntax) is { } dropped)
        {
            source.Blank(dropped is AttributeSyntax attribute ? WithItsComma(source, attribute) : dropped.Span);
            return true;
        }
        if (id is not ("CS0246" or "CS0234" or "CS0426" or "CS0400" or "CS0122") || node is not NameSyntax) return false;
        while (node.Parent is QualifiedNameSyntax or AliasQualifiedNameSyntax) node = node.Parent;
        if (node.Parent is MemberAccessExpressionSyntax || (id == "CS0122" && !SyntaxFacts.IsInTypeOnlyContext((NameSyntax)node))) return false;
        SimpleNameSyntax last = node switch { QualifiedNameSyntax name => name.Right, AliasQualifiedNameSyntax name => name.Name, _ => (SimpleNameSyntax)node };
        if (last != node) source.Blank(TextSpan.FromBounds(node.SpanStart, last.SpanStart));
        string stub = last.Identifier.ValueText;
        // A class in no namespace would hide its namesake from every other script.
        if ((known ??= NamesIn(build.Compilation.GlobalNamespace)).Contains(stub)) source.Replace(last.Identifier.Span, (stub = stub[..^1] + "_").PadRight(last.Identifier.Span.Length));
        if (!declared.Add((stub, last.Arity))) return last != node || stub != last.Identifier.ValueText;
        string parameters = last.Arity == 0 ? "" : $"<{string.Join(",", Enumerable.Range(0, last.Arity).Select(i => $"T{i}"))}>";
        build.Declare(stub is ['I', >= 'A' and <= 'Z', >= 'a', ..] ? $"public interface @{stub}{parameters} {{ }}"
            : stub.EndsWith("Exception", StringComparison.Ordinal) ? $"public class @{stub}{parameters} : System.Exception {{ }}"
            : $"public class @{stub}{parameters} : Feelbench.Missing {{ public static implicit operator @{stub}{parameters}(Feelbench.Unknown _) => new(); }}");
        return true;
    }

    /// <summary>A list may end in a comma, but may not be empty, so it loses one attribute in a round.</summary>
    private static TextSpan WithItsComma(Source source, AttributeSyntax attribute)
    {
        var list = (AttributeListSyntax)attribute.Parent!;
        int index = list.Attributes.IndexOf(attribute);
        if (source.IsEdited(list.Span)) return default;
        if (list.Attributes.Count == 1) return list.Span;
        return index < list.Attributes.SeparatorCount ? TextSpan.FromBounds(attribute.SpanStart, list.Attributes.GetSeparator(index).Span.End) : attribute.Span;
    }

    private static HashSet<string> NamesIn(INamespaceSymbol space) =>
        [.. space.GetTypeMembers().Where(each => each.DeclaredAccessibility == Accessibility.Public || each.Locations[0].IsInSource).Select(each => each.Name),
            .. space.GetNamespaceMembers().SelectMany(each => NamesIn(each).Append(space.IsGlobalNamespace ? each.Name : ""))];
}
