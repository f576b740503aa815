using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Feelbench;

/// <summary>Lists what each statement of a script reads, writes and calls, from which the host works out what the motion depends on.</summary>
internal sealed class Analysis(Source source, SemanticModel model, Symbols symbols, Facts facts)
{
    public void Run()
    {
        foreach (SyntaxNode member in source.Root.DescendantNodes(node => node is not (BlockSyntax or ArrowExpressionClauseSyntax or EqualsValueClauseSyntax)))
        {
            if (member is not (BlockSyntax or ArrowExpressionClauseSyntax or EqualsValueClauseSyntax or ConstructorInitializerSyntax)) continue;
            if (model.GetDeclaredSymbol(member.Parent!) is { } routine and not IParameterSymbol) Add(member, routine, -1);
        }
    }

    private static bool IsBody(SyntaxNode node) => node is StatementSyntax;

    private void Add(SyntaxNode node, ISymbol routine, int parent)
    {
        if (node is LocalFunctionStatementSyntax function) routine = model.GetDeclaredSymbol(function) ?? routine;
        SyntaxNode[] parts = [.. node.DescendantNodesAndSelf(each => each == node || !IsBody(each))];
        if (node is not (BlockSyntax or TryStatementSyntax))
        {
            var reader = new StatementReader(model, symbols, facts, routine);
            foreach (SyntaxNode part in parts.Where(each => each == node || !IsBody(each))) reader.Read(part);
            int end = node is IfStatementSyntax or WhileStatementSyntax or ForStatementSyntax or CommonForEachStatementSyntax ? parts.Skip(1).First(IsBody).FullSpan.Start - 1 : node.Span.End;
            facts.Statements.Add(reader.Finish(source.File, source.LineAt(node.SpanStart), source.LineAt(Math.Max(end, node.SpanStart)), parent));
            parent = facts.Statements.Count - 1;
        }
        foreach (SyntaxNode inner in parts.Skip(1).Where(IsBody)) Add(inner, routine, parent);
    }
}

internal sealed class StatementReader(SemanticModel model, Symbols symbols, Facts facts, ISymbol routine)
{
    private readonly HashSet<int> reads = [], writes = [], calls = [], assigns = [];
    private readonly List<string> readWords = [], writeWords = [], inputs = [], texts = [];
    private Effect effect;

    public Statement Finish(string file, int line, int lastLine, int parent) => new(file, line, lastLine, symbols.IndexOf(routine), parent, effect,
        [.. reads], [.. writes], [.. calls], [.. assigns], [.. readWords], [.. writeWords], [.. inputs], [.. texts]);

    public void Read(SyntaxNode node)
    {
        if (node is ReturnStatementSyntax or YieldStatementSyntax or BreakStatementSyntax or ContinueStatementSyntax or ThrowStatementSyntax or GotoStatementSyntax or AwaitExpressionSyntax)
            effect |= Effect.Leaves;
        if (node is ReturnStatementSyntax { Expression: not null } or ArrowExpressionClauseSyntax or EqualsValueClauseSyntax { Parent.Parent.Parent: FieldDeclarationSyntax } or EqualsValueClauseSyntax { Parent: PropertyDeclarationSyntax })
            Write(routine);
        if (node is VariableDeclaratorSyntax or SingleVariableDesignationSyntax or ForEachStatementSyntax && model.GetDeclaredSymbol(node) is { } local) Write(local);
        if (node is LiteralExpressionSyntax { Token.Value: string text }) texts.Add(text);
        if (node is BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax or BinaryExpressionSyntax or ElementAccessExpressionSyntax && SymbolOf(node) is { } called and (IMethodSymbol or IPropertySymbol)) Call(called);
        if (node is SimpleNameSyntax name) ReadName(name);
    }

    /// <summary>Where a script has an error, the symbol that it most likely means.</summary>
    private ISymbol? SymbolOf(SyntaxNode node) => model.GetSymbolInfo(node) is var info && info.Symbol is null ? info.CandidateSymbols.FirstOrDefault() : info.Symbol;

    private void Write(ISymbol symbol)
    {
        writes.Add(symbols.IndexOf(symbol));
        writeWords.Add(Words.InOurs(symbol.Name));
    }

    private void Call(ISymbol called)
    {
        foreach (ISymbol each in symbols.WithOverriders(called))
        {
            calls.Add(symbols.IndexOf(each));
            reads.Add(symbols.IndexOf(each));
            foreach (IParameterSymbol parameter in each is IMethodSymbol method ? (method.ReducedFrom ?? method).Parameters : [])
            {
                writes.Add(symbols.IndexOf(parameter));
                writeWords.Add(Words.InOurs(parameter.Name));
                if (parameter.RefKind != RefKind.None) reads.Add(symbols.IndexOf(parameter));
            }
        }
    }

    private void ReadName(SimpleNameSyntax name)
    {
        ISymbol? symbol = SymbolOf(name);
        ExpressionSyntax use = name.Parent is MemberAccessExpressionSyntax access && access.Name == name ? access : name.Parent as MemberBindingExpressionSyntax ?? (ExpressionSyntax)name;
        string space = symbol?.ContainingNamespace?.ToDisplayString() ?? "";
        facts.UsesFiles |= space.StartsWith("System.IO", StringComparison.Ordinal) || space.StartsWith("System.Xml", StringComparison.Ordinal);
        facts.UsesThreads |= space.StartsWith("System.Threading", StringComparison.Ordinal) && symbol!.Name is "Thread" or "ThreadPool" or "Timer" or "Run" or "StartNew";
        (bool isWritten, bool isRead, ExpressionSyntax whole) = UseOf(use);
        if (symbol is not (ITypeSymbol or INamespaceSymbol) || name.Identifier.ValueText == "Input") Words.Add(use, symbol, isWritten ? writeWords : null, isRead ? readWords : null, writeWords);
        if (symbol is null or ITypeSymbol or INamespaceSymbol) return;
        if (!Symbols.IsDeclared(symbol))
        {
            ReadEngines(symbol, use, isWritten);
            if (symbol.ContainingType?.TypeKind == TypeKind.Interface) Call(symbol);
            return;
        }
        if (symbol is IMethodSymbol or IPropertySymbol) Call(symbol);
        int index = symbols.IndexOf(symbol);
        if (isRead) reads.Add(index);
        else if (symbol is IPropertySymbol) reads.Remove(index);
        if (!isWritten) return;
        writes.UnionWith(symbols.WithOverriders(symbol).Select(symbols.IndexOf));
        if (whole.Parent is not InvocationExpressionSyntax && symbol is IFieldSymbol or IPropertySymbol) assigns.Add(index);
    }

    /// <summary>A change to a part of a struct, an array or a collection is a change to the whole.</summary>
    private (bool IsWritten, bool IsRead, ExpressionSyntax Whole) UseOf(ExpressionSyntax use)
    {
        ITypeSymbol? type = model.GetTypeInfo(use).Type;
        bool holds = type is { IsValueType: true } or IArrayTypeSymbol || type?.ContainingNamespace?.ToDisplayString().StartsWith("System.Collections", StringComparison.Ordinal) == true;
        if (holds && use.Parent is MemberAccessExpressionSyntax or ElementAccessExpressionSyntax && use.Parent.SpanStart == use.SpanStart)
        {
            (bool isWritten, bool isRead, ExpressionSyntax whole) = UseOf((ExpressionSyntax)use.Parent);
            return (isWritten || whole.Parent is InvocationExpressionSyntax { Parent: ExpressionStatementSyntax }, isRead, whole);
        }
        return use.Parent switch
        {
            AssignmentExpressionSyntax assignment when assignment.Left == use => (true, !assignment.IsKind(SyntaxKind.SimpleAssignmentExpression), use),
            ArgumentSyntax { Parent: TupleExpressionSyntax tuple } => UseOf(tuple),
            ArgumentSyntax { RefKindKeyword.Text: "ref" or "out" } argument => (true, argument.RefKindKeyword.Text == "ref", use),
            PostfixUnaryExpressionSyntax { OperatorToken.Text: "++" or "--" } or PrefixUnaryExpressionSyntax { OperatorToken.Text: "++" or "--" } => (true, true, use),
            _ => (false, true, use),
        };
    }

    private void ReadEngines(ISymbol symbol, ExpressionSyntax use, bool isWritten)
    {
        string owner = symbol.ContainingType?.Name ?? "", name = symbol.Name;
        object? first = use.Parent is InvocationExpressionSyntax { ArgumentList.Arguments: [var given, ..] } ? model.GetConstantValue(given.Expression).Value : null;
        if (owner == "KeyCode") inputs.Add("key:" + name);
        if (owner == "Keyboard" && name.EndsWith("Key", StringComparison.Ordinal)) inputs.Add("named:" + name[..^3]);
        if (owner == "Input" && first is not null)
            inputs.Add(name.StartsWith("GetMouse", StringComparison.Ordinal) ? $"key:Mouse{first}" : name.StartsWith("GetKey", StringComparison.Ordinal) ? $"named:{first}" : $"axis:{first}");
        if (owner is "Input" or "InputAction" or "InputValue" or "CallbackContext" or "Keyboard") inputs.Add("any:");
        if (name is "StartCoroutine" or "Invoke" or "InvokeRepeating" or "SendMessage" && first is string method)
        {
            foreach (ISymbol named in routine.ContainingType.GetMembers(method)) Call(named);
        }

        bool acts = isWritten || symbol is IMethodSymbol { ReturnsVoid: true } || name is "Move" or "SimpleMove";
        if (!acts) return;
        ExpressionSyntax? receiver = (use as MemberAccessExpressionSyntax)?.Expression;
        bool isOwn = receiver?.ToString() is "transform" or "this.transform" or "base.transform" or "gameObject.transform" or "this.gameObject.transform";
        effect |= owner switch
        {
            "Rigidbody" or "Rigidbody2D" or "CharacterController" => receiver is not null && SymbolOf(receiver) is ILocalSymbol ? Effect.MovesOther : Effect.MovesBody,
            "Physics" or "Physics2D" or "Time" => isWritten ? Effect.MovesBody : Effect.None,
            "Transform" when name is "position" or "localPosition" or "Translate" or "SetPositionAndRotation" => isOwn ? Effect.MovesSelf : Effect.MovesOther,
            "Transform" when name is not "localScale" => isOwn ? Effect.TurnsSelf : Effect.None,
            _ => owner.Contains("Collider") || (owner == "Behaviour" && receiver is null) ? Effect.MovesOther : Effect.None,
        };
    }
}
