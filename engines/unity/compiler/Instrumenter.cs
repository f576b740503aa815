using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Feelbench;

/// <summary>
/// Adds the calls that let one build serve every run: values that a run can replace, static fields that it can set back, loops that
/// it can end, and the run's own time and seed.
/// </summary>
internal sealed class Instrumenter(Build build, Symbols symbols, Facts facts)
{
    private const string Hooks = "Feelbench.Hooks.";

    private readonly HashSet<ISymbol> pinned = new(SymbolEqualityComparer.Default);
    private Source source = null!;
    private SemanticModel model = null!;

    public void Run()
    {
        while (PinConstants()) { }
        foreach (Source each in build.Sources)
        {
            (source, model) = (each, build.Model(each));
            foreach (SyntaxNode node in source.Root.DescendantNodes()) Visit(node);
        }
        build.Commit();
    }

    private static ValueKind? KindOf(ITypeSymbol? type) => type?.SpecialType switch
    {
        SpecialType.System_Single or SpecialType.System_Double => ValueKind.Real,
        SpecialType.System_Int32 => ValueKind.Whole,
        SpecialType.System_Boolean => ValueKind.Flag,
        _ => null,
    };

    private static bool IsPlain(ExpressionSyntax value) => value is LiteralExpressionSyntax or PrefixUnaryExpressionSyntax { Operand: LiteralExpressionSyntax };

    private bool CanVary(IFieldSymbol constant) => !pinned.Contains(constant) && KindOf(constant.Type) is ValueKind.Real or ValueKind.Whole &&
        constant.DeclaringSyntaxReferences is [var at] && at.GetSyntax().Parent is VariableDeclarationSyntax { Variables.Count: 1 };

    /// <summary>A constant that C# needs while compiling must stay one, and so must those that it is made of.</summary>
    private bool PinConstants()
    {
        HashSet<string> names = [.. build.Sources.SelectMany(each => each.Root.DescendantNodes().OfType<FieldDeclarationSyntax>())
            .Where(field => field.Modifiers.Any(SyntaxKind.ConstKeyword)).SelectMany(field => field.Declaration.Variables).Select(each => each.Identifier.ValueText)];
        int before = pinned.Count;
        foreach (Source each in build.Sources)
        {
            model = build.Model(each);
            foreach (IdentifierNameSyntax use in each.Root.DescendantNodes().OfType<IdentifierNameSyntax>().Where(name => names.Contains(name.Identifier.ValueText)))
            {
                if (model.GetSymbolInfo(use).Symbol is IFieldSymbol { IsConst: true } constant && use.AncestorsAndSelf().Any(NeedsConstant)) pinned.Add(constant);
            }
        }
        return pinned.Count > before;
    }

    private bool NeedsConstant(SyntaxNode node) => node switch
    {
        SwitchLabelSyntax or PatternSyntax or AttributeSyntax or ParameterSyntax or EnumMemberDeclarationSyntax or GotoStatementSyntax or LocalDeclarationStatementSyntax { IsConst: true } => true,
        ArrayCreationExpressionSyntax array => array.Initializer is not null,
        BinaryExpressionSyntax test when test.IsKind(SyntaxKind.IsExpression) => true,
        VariableDeclaratorSyntax own => model.GetDeclaredSymbol(own) is IFieldSymbol { IsConst: true } constant && !CanVary(constant),
        ExpressionSyntax value => model.GetConversion(value) is { IsConstantExpression: true } or { IsEnumeration: true, IsImplicit: true },
        _ => false,
    };

    private void Visit(SyntaxNode node)
    {
        switch (node)
        {
            case VariableDeclaratorSyntax { Initializer: { } given, Parent.Parent: FieldDeclarationSyntax declaration } when model.GetDeclaredSymbol(node) is IFieldSymbol field:
                if (field.IsConst && CanVary(field))
                {
                    source.Replace(declaration.Modifiers.First(each => each.IsKind(SyntaxKind.ConstKeyword)).Span, "static");
                    source.Replace(given.EqualsToken.Span, "=> ");
                }
                AddValue(field, field.Type, given.Value, "", field.IsConst && !CanVary(field) ? "C# needs this constant when it compiles" : "");
                break;
            case PropertyDeclarationSyntax declared when (declared.Initializer?.Value ?? declared.ExpressionBody?.Expression) is { } value && model.GetDeclaredSymbol(declared) is { } property:
                if (declared.Initializer is not null || IsPlain(value)) AddValue(property, property.Type, value, "", "");
                break;
            case AssignmentExpressionSyntax { OperatorToken.Text: "=" } assignment when IsPlain(assignment.Right):
                if (model.GetSymbolInfo(assignment.Left).Symbol is { } target and (IFieldSymbol or IPropertySymbol) && Symbols.IsDeclared(target) &&
                    model.GetConstantValue(assignment.Right).Value is not (bool or 0 or 0f or 0.0) && model.GetEnclosingSymbol(node.SpanStart)?.ContainingType is { } assigner)
                    AddValue(target, model.GetTypeInfo(assignment.Left).Type!, assignment.Right, Symbols.NameOf(assigner), "");
                break;
            case WhileStatementSyntax or DoStatementSyntax or ForStatementSyntax:
                StatementSyntax body = node.ChildNodes().OfType<StatementSyntax>().Single();
                source.Insert(body.SpanStart, $"{{ {Hooks}Turn(); ");
                source.Insert(body.Span.End, " }");
                break;
            case TypeDeclarationSyntax type when type is not InterfaceDeclarationSyntax && model.GetDeclaredSymbol(type) is { } own && own.GetMembers().Any(IsStaticState):
                source.Insert(type.CloseBraceToken.SpanStart, $"static bool feelbench{type.SpanStart}_{build.Sources.IndexOf(source)} = {Hooks}Register(typeof({type.Identifier}{type.TypeParameterList})); ");
                break;
            case BaseObjectCreationExpressionSyntax { ArgumentList: { Arguments.Count: 0 } arguments } when model.GetTypeInfo(node).Type?.ToDisplayString() == "System.Random":
                source.Insert(arguments.CloseParenToken.SpanStart, Hooks + "Seed()");
                break;
            case MemberAccessExpressionSyntax { Name.Identifier.ValueText: "Delay" or "Now" or "UtcNow" } access when model.GetSymbolInfo(access).Symbol?.ContainingType.Name is "Task" or "DateTime":
                source.Replace(access.Span, Hooks + (access.Name.Identifier.ValueText == "Delay" ? "Delay" : "Now"));
                break;
        }
    }

    private static bool IsStaticState(ISymbol member) => member.IsStatic && member is IFieldSymbol { IsConst: false } or IEventSymbol or IMethodSymbol { MethodKind: MethodKind.StaticConstructor };

    private void AddValue(ISymbol field, ITypeSymbol type, ExpressionSyntax value, string assigner, string refusal, string part = "")
    {
        if (type.Name is "Vector2" or "Vector3" && value is BaseObjectCreationExpressionSyntax { ArgumentList.Arguments: { Count: <= 3 } parts })
        {
            ITypeSymbol real = model.Compilation.GetSpecialType(SpecialType.System_Single);
            for (int i = 0; i < parts.Count; i++) AddValue(field, real, parts[i].Expression, assigner, refusal, parts[i].NameColon?.Name.ToString() ?? "xyz"[i..(i + 1)]);
        }
        if (KindOf(type) is not { } kind) return;
        if (!source.CanBeWritten && refusal == "") refusal = "its script is saved as UTF-16";
        object? known = model.GetConstantValue(value).Value;
        double number = known is float single ? double.Parse(single.ToString(CultureInfo.InvariantCulture), CultureInfo.InvariantCulture)
            : known is null or char ? double.NaN : Convert.ToDouble(known, CultureInfo.InvariantCulture);
        facts.Literals.Add(new(source.File, source.LineAt(value.SpanStart), source.ByteAt(value.SpanStart), source.ByteAt(value.Span.End), symbols.IndexOf(field), part, kind,
            type.SpecialType == SpecialType.System_Single ? "f" : "", number, !IsPlain(value),
            field.IsStatic || (field is IPropertySymbol && value.Parent is ArrowExpressionClauseSyntax), assigner, refusal));
        if (refusal != "") return;
        source.Insert(value.SpanStart, $"{Hooks}Value({facts.Literals.Count - 1}, ({type.ToDisplayString()})(");
        source.Insert(value.Span.End, "))");
    }
}
