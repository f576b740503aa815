using System.Collections.Generic;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Feelbench;

/// <summary>What a statement names, in the words with which the audit looks for the line of a fault.</summary>
internal static class Words
{
    public static string InOurs(string name) => name switch
    {
        "velocity" or "linearVelocity" => "vel",
        "linearVelocityX" or "velocityX" => "vel.x",
        "linearVelocityY" or "velocityY" => "vel.y",
        "position" or "localPosition" => "pos",
        "rotation" or "localRotation" or "eulerAngles" or "localEulerAngles" => "facing",
        "deltaTime" or "fixedDeltaTime" => "dt",
        "Input" or "ReadValue" or "Get" => "input",
        "GetButtonDown" or "GetKeyDown" or "GetMouseButtonDown" or "WasPressedThisFrame" or "wasPressedThisFrame" or "triggered" => "pressed",
        "GetButton" or "GetKey" or "IsPressed" or "isPressed" => "held",
        "mousePosition" or "ScreenToWorldPoint" or "ScreenPointToRay" => "mouse",
        "isGrounded" => "grounded",
        "normalized" or "Normalize" => "normalize",
        "Sign" => "sign",
        "Lerp" or "LerpUnclamped" or "Slerp" => "lerp",
        "forward" => "pitch",
        _ => name,
    };

    /// <summary>Adds the name to each list that is given. A call that moves a body writes its motion.</summary>
    public static void Add(ExpressionSyntax use, ISymbol? symbol, List<string>? written, List<string>? read, List<string> allWritten)
    {
        string name = use.GetLastToken().ValueText is ">" ? symbol?.Name ?? "" : use.GetLastToken().ValueText;
        if (name is "x" or "y" or "z" && use is MemberAccessExpressionSyntax) return;
        string word = InOurs(name);
        if (word is "pos" or "facing" && use is MemberAccessExpressionSyntax { Expression: var owner } && symbol?.ContainingType?.Name == "Transform" && owner.GetLastToken().ValueText != "transform")
            word = $"{owner.GetLastToken().ValueText}.{word}";
        if (use.Parent is MemberAccessExpressionSyntax { Name.Identifier.ValueText: "x" or "y" or "z" } part && part.Expression == use) word += "." + part.Name.Identifier.ValueText;
        written?.Add(word);
        read?.Add(word);
        if (Symbols.IsDeclared(symbol) || symbol is not IMethodSymbol) return;
        if (name is "Move" or "SimpleMove" or "AddForce" or "AddRelativeForce" or "AddForceAtPosition" or "AddForceX" or "AddForceY") allWritten.Add("vel");
        if (name is "Translate" or "MovePosition") allWritten.Add("pos");
        if (name is "Rotate" or "MoveRotation" or "LookAt") allWritten.Add("facing");
    }
}
