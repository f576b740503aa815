using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Feelbench;

/// <summary>
/// Puts a call of the host in the place of the least code around each error: an expression, or failing that a statement or a body.
/// The host then knows which gaps a run has reached, and refuses the run if the motion depends on one.
/// </summary>
internal sealed class CodeRepair(Build build, Facts facts)
{
    private const string Hooks = "Feelbench.Hooks.";

    private static readonly Regex Motion = new("move|jump|position|translat|force|path|warp|destination|velocity|teleport|dash|rotat|lookat|sweep", RegexOptions.IgnoreCase);

    public bool Mend(Problem[] errors)
    {
        bool mended = false;
        foreach (Problem error in errors)
        {
            if (error is { Source: { } source, Node: { } node } && !source.IsEdited(node.Span)) mended |= new Site(this, source, error).Mend(node);
        }
        build.Commit();
        return mended;
    }

    private SemanticModel ModelOf(Source source) => build.Model(source);
    private List<Gap> Gaps => facts.Gaps;

    private sealed class Site(CodeRepair repair, Source source, Problem error)
    {
        private readonly SemanticModel model = repair.ModelOf(source);
        private string name = "", cause = error.Message, subject = "null";
        private bool soundsLikeMotion;

        public bool Mend(SyntaxNode node)
        {
            if (node is ArgumentSyntax argument) node = argument.Expression;
            bool isInCode = node.AncestorsAndSelf().Any(each => each is StatementSyntax or ArrowExpressionClauseSyntax or EqualsValueClauseSyntax);
            if (!isInCode) return MendDeclaration(node);
            node = node.AncestorsAndSelf().LastOrDefault(IsGap) ?? node;
            ExpressionSyntax? chain = node is ExpressionSyntax expression ? WholeChain(expression) : null;
            Describe(node, chain);
            // A gap that does not fit is given the type that is wanted there, and failing that it takes in more.
            for (SyntaxNode? at = chain ?? node; at is not null; at = at.Parent)
            {
                if (at is ExpressionSyntax own && CanBeReplaced(own) && (!IsGap(own) || (own is InvocationExpressionSyntax && HasTargetType(own)))) return Replace(own);
                if (at is StatementSyntax statement and not (BlockSyntax or LocalFunctionStatementSyntax)) return Skip(statement);
                if (at is LocalFunctionStatementSyntax or MemberDeclarationSyntax or AccessorDeclarationSyntax or ParameterSyntax) return MendDeclaration(at);
            }
            return false;
        }

        private static bool IsGap(SyntaxNode node) => node switch
        {
            ParenthesizedExpressionSyntax { Expression: ConditionalExpressionSyntax choice } => IsGap(choice.Condition) && choice.WhenTrue is LiteralExpressionSyntax { Token.Text: "default" },
            InvocationExpressionSyntax call => call.Expression.ToString() is Hooks + "Ask" or Hooks + "Reach",
            _ => false,
        };

        /// <summary>From a name, through each call, member and index that is applied to it.</summary>
        private static ExpressionSyntax WholeChain(ExpressionSyntax at)
        {
            while (true)
            {
                bool continues = at.Parent switch
                {
                    MemberAccessExpressionSyntax or MemberBindingExpressionSyntax or ConditionalAccessExpressionSyntax or InvocationExpressionSyntax or ElementAccessExpressionSyntax => true,
                    BaseObjectCreationExpressionSyntax or PostfixUnaryExpressionSyntax or AwaitExpressionSyntax => true,
                    PrefixUnaryExpressionSyntax step => step.Kind() is SyntaxKind.PreIncrementExpression or SyntaxKind.PreDecrementExpression,
                    AssignmentExpressionSyntax assignment => assignment.Left == at,
                    InitializerExpressionSyntax initializer => initializer.IsKind(SyntaxKind.ObjectInitializerExpression),
                    _ => false,
                };
                if (!continues) return at;
                at = (ExpressionSyntax)at.Parent!;
            }
        }

        private static bool CanBeReplaced(ExpressionSyntax at) =>
            at == WholeChain(at) && at is not (DeclarationExpressionSyntax or InitializerExpressionSyntax) && !SyntaxFacts.IsInTypeOnlyContext(at) &&
            at.Parent is not (ExpressionStatementSyntax or ArgumentSyntax { RefKindKeyword.RawKind: not 0 } or NameColonSyntax) &&
            !at.Ancestors().Any(each => each is SwitchLabelSyntax or PatternSyntax or ParameterSyntax or EnumMemberDeclarationSyntax);

        /// <summary>Whether C# can tell what type is wanted there.</summary>
        private static bool HasTargetType(ExpressionSyntax at) => at.Parent switch
        {
            EqualsValueClauseSyntax value => value.Parent?.Parent is not VariableDeclarationSyntax { Type.IsVar: true },
            AssignmentExpressionSyntax assignment => assignment.IsKind(SyntaxKind.SimpleAssignmentExpression),
            ArgumentSyntax or ReturnStatementSyntax or ArrowExpressionClauseSyntax or YieldStatementSyntax or CastExpressionSyntax => true,
            _ => false,
        };

        private void Describe(SyntaxNode node, ExpressionSyntax? chain)
        {
            if ((chain ?? node).DescendantNodesAndSelf().OfType<InvocationExpressionSyntax>().FirstOrDefault(IsGap) is { ArgumentList.Arguments: [var index, var its] })
            {
                Gap earlier = repair.Gaps[(int)((LiteralExpressionSyntax)index.Expression).Token.Value!];
                (name, cause, soundsLikeMotion) = (earlier.Name, earlier.Error, earlier.SoundsLikeMotion);
                if (!its.Span.IntersectsWith(error.Diagnostic.Location.SourceSpan)) subject = its.ToString();
                return;
            }
            var access = (node as MemberAccessExpressionSyntax) ?? (node.Parent as MemberAccessExpressionSyntax);
            ExpressionSyntax? receiver = access is not null && access.Expression != node ? access.Expression
                : node.Parent is MemberBindingExpressionSyntax ? node.FirstAncestorOrSelf<ConditionalAccessExpressionSyntax>()?.Expression : null;
            ITypeSymbol? type = receiver is null ? null : model.GetTypeInfo(receiver).Type;
            string member = receiver is null ? (access ?? node).ToString() : (access?.Name ?? node).ToString();
            name = type?.Name == "Unknown" ? "" : type is null ? (access ?? node).ToString() : $"{type.Name}.{member}";
            if (name.Length > 60 || name.Contains('\n')) name = node.GetFirstToken().ValueText;
            soundsLikeMotion = Motion.IsMatch(member);

            // What it acts on, in case that turns out to be the player.
            IEnumerable<ExpressionSyntax> given = soundsLikeMotion && (access ?? node).Parent is InvocationExpressionSyntax call ? call.ArgumentList.Arguments.Select(each => each.Expression) : [];
            bool isDone = chain?.Parent is ExpressionStatementSyntax;
            subject = given.Prepend(receiver).OfType<ExpressionSyntax>().Where(each => (isDone || soundsLikeMotion) && IsPlainObject(each))
                .Select(each => string.Concat(each.DescendantTokens().Select(token => token.Text))).FirstOrDefault("null");
        }

        private bool IsPlainObject(ExpressionSyntax expression)
        {
            if (model.GetSymbolInfo(expression).Symbol is ITypeSymbol or ILocalSymbol or null) return false;
            if (expression.DescendantNodesAndSelf().OfType<InvocationExpressionSyntax>().Any(call => call.ArgumentList.Arguments.Count > 0 || !call.Expression.ToString().Contains("GetComponent"))) return false;
            for (ITypeSymbol? type = model.GetTypeInfo(expression).Type; type is not null; type = type.BaseType)
            {
                if (type is { Name: "Component" or "GameObject", ContainingNamespace.Name: "UnityEngine" }) return true;
            }
            return false;
        }

        private string Call(string hook, TextSpan span)
        {
            repair.Gaps.Add(new(source.File, source.LineAt(span.Start), source.LineAt(span.End), name, cause, soundsLikeMotion));
            return $"{Hooks}{hook}({repair.Gaps.Count - 1}, {subject})";
        }

        private bool Replace(ExpressionSyntax at)
        {
            source.Replace(at.Span, IsGap(at) ? $"({Call("Reach", at.Span)} ? default : default)" : Call("Ask", at.Span));
            return true;
        }

        private bool Skip(StatementSyntax statement)
        {
            string after = statement switch
            {
                YieldStatementSyntax => " yield return null;",
                ReturnStatementSyntax { Expression: not null } or ThrowStatementSyntax => $" throw {Call("Broken", statement.Span)};",
                _ => "",
            };
            source.Replace(statement.Span, $"{{ {Call("Reach", statement.Span)};{after} }}");
            return true;
        }

        private bool MendDeclaration(SyntaxNode node)
        {
            if (node is ParameterSyntax { Default.Value: var usual } && !usual.IsKind(SyntaxKind.DefaultLiteralExpression))
            {
                source.Replace(usual.Span, "default");
                return true;
            }
            SyntaxNode? member = node.FirstAncestorOrSelf<SyntaxNode>(each => each is MemberDeclarationSyntax or AccessorDeclarationSyntax or LocalFunctionStatementSyntax);
            if (member is null or BaseNamespaceDeclarationSyntax) return false;
            if (error.Id is "CS0115" or "CS0506" && member is MemberDeclarationSyntax overriding)
            {
                source.Replace(overriding.Modifiers.First(each => each.IsKind(SyntaxKind.OverrideKeyword)).Span, "virtual");
                return true;
            }
            if (node.FirstAncestorOrSelf<SyntaxNode>(each => each is ConstructorInitializerSyntax or TypeParameterConstraintClauseSyntax) is { } clause)
            {
                source.Blank(clause.Span);
                return true;
            }
            if (node.FirstAncestorOrSelf<BaseTypeSyntax>() is { Parent: BaseListSyntax bases } dropped)
            {
                string[] kept = [.. bases.Types.Where(each => each != dropped).Select(each => each.WithoutTrivia().NormalizeWhitespace().ToString())];
                source.Replace(bases.Span, kept.Length == 0 ? "" : ": " + string.Join(", ", kept));
                return true;
            }
            if (name == "") name = (member as MethodDeclarationSyntax)?.Identifier.ValueText ?? "";
            subject = "null";
            SyntaxNode? body = member.ChildNodes().FirstOrDefault(each => each is BlockSyntax or ArrowExpressionClauseSyntax);
            bool isOwnFault = error.Id is "CS0161" or "CS0177" or "CS0171" || body?.Span.Contains(error.Diagnostic.Location.SourceSpan) == true;
            if (body is null || !isOwnFault || body.ToString().Contains(Hooks + "Broken(") && body.ToString().TrimStart('{', '=', '>', ' ').StartsWith("throw", System.StringComparison.Ordinal))
                source.Blank(member.Span);
            else if (body is ArrowExpressionClauseSyntax && member is MethodDeclarationSyntax { ReturnType: PredefinedTypeSyntax { Keyword.Text: "void" } })
                source.Replace(body.Span, $"=> {Call("Reach", body.Span)}");
            else source.Replace(body.Span, body is BlockSyntax ? $"{{ throw {Call("Broken", body.Span)}; }}" : $"=> throw {Call("Broken", body.Span)}");
            return true;
        }
    }
}
