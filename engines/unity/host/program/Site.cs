using System;

namespace Feelbench;

/// <summary>In the order of ValueSite::Kind in lib/feelbench/game/game.hpp.</summary>
internal enum SiteKind { Script, Scene, Override, Asset, Project }

/// <summary>Where a value takes effect: its bytes, or those at which it would be added, with what must go around it.</summary>
internal sealed record Site(string Key, SiteKind Kind, Place Place, int Begin, int End, double Value, string Before = "", string After = "", bool IsFormula = false)
{
    public static string KeyOf(Node saved) => $"{saved.Place.File}:{saved.Begin}";
    public static string KeyOfAdded(Document document, string field) => $"{document.Place.File}:{document.End}:{field}";
    public static string KeyOfLiteral(int index) => $"#{index}";

    public static Site Of(Node saved) => new(KeyOf(saved), saved.IsOverride ? SiteKind.Override : KindOf(saved.Place), saved.Place, saved.Begin, saved.End, saved.Number);

    public static Site Of(int index, Literal literal, double value) =>
        new(KeyOfLiteral(index), SiteKind.Script, new(literal.File, literal.Line), literal.Begin, literal.End, value, After: literal.Suffix, IsFormula: literal.IsFormula);

    /// <summary>For a field that is newer than the file, and has no initializer.</summary>
    public static Site Added(Document document, string field, byte[] file)
    {
        string newline = file.AsSpan().IndexOf("\r\n"u8) >= 0 ? "\r\n" : "\n";
        return new(KeyOfAdded(document, field), KindOf(document.Place), document.Place, document.End, document.End, 0, $"{(file[document.End - 1] == '\n' ? "" : newline)}  {field}: ", newline);
    }

    private static SiteKind KindOf(Place place) => place.File!.StartsWith("ProjectSettings/", StringComparison.Ordinal) ? SiteKind.Project
        : place.File.EndsWith(".unity", StringComparison.Ordinal) || place.File.EndsWith(".prefab", StringComparison.Ordinal) ? SiteKind.Scene : SiteKind.Asset;
}
