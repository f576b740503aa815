using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Text;

namespace Feelbench;

/// <summary>A script, as it is edited on its way to being compiled. No edit moves a line.</summary>
internal sealed class Source
{
    private readonly List<TextChange> edits = [];
    private readonly Encoding encoding;
    private readonly string saved;

    public Source(string file, byte[] bytes, CSharpParseOptions options)
    {
        // Comments are often in a local code page. Read as Latin-1, each of their bytes is still one character.
        encoding = bytes is [0xFF, 0xFE, ..] ? Encoding.Unicode : bytes is [0xFE, 0xFF, ..] ? Encoding.BigEndianUnicode
            : System.Text.Unicode.Utf8.IsValid(bytes) ? Encoding.UTF8 : Encoding.Latin1;
        saved = encoding.GetString(bytes);
        File = file;
        string text = saved.StartsWith("\u00EF\u00BB\u00BF", StringComparison.Ordinal) ? "   " + saved[3..] : saved.Replace('\uFEFF', ' ');
        Tree = CSharpSyntaxTree.ParseText(SourceText.From(text, Encoding.UTF8), options, file);
    }

    public string File { get; }
    public SyntaxTree Tree { get; private set; }
    public SyntaxNode Root => Tree.GetRoot();
    public bool CanBeWritten => encoding is not UnicodeEncoding;

    public int LineAt(int position) => Tree.GetText().Lines.IndexOf(position) + 1;

    /// <summary>Only while every character is still in its place.</summary>
    public int ByteAt(int position) => encoding.GetByteCount(saved.AsSpan(0, position));

    public void Insert(int position, string text) => edits.Add(new(new(position, 0), text));
    public void Blank(TextSpan span) => edits.Add(new(span, string.Concat(Tree.GetText().ToString(span).Select(letter => letter is '\r' or '\n' ? letter : ' '))));
    public void Replace(TextSpan span, string text) => edits.Add(new(span, text + new string('\n', LineAt(span.End) - LineAt(span.Start))));
    public bool IsEdited(TextSpan span) => edits.Exists(edit => edit.Span.OverlapsWith(span));

    /// <summary>Of edits that overlap, the widest is made. False if there were none.</summary>
    public bool Commit()
    {
        List<TextChange> kept = [];
        foreach (TextChange edit in edits.OrderBy(each => each.Span.Start).ThenBy(each => each.Span.Length == 0 ? int.MinValue : -each.Span.Length))
        {
            if (kept.Count == 0 || edit.Span.Start >= kept[^1].Span.End) kept.Add(edit);
        }
        edits.Clear();
        if (kept.Count > 0) Tree = CSharpSyntaxTree.ParseText(SourceText.From(Tree.GetText().WithChanges(kept).ToString(), Encoding.UTF8), (CSharpParseOptions)Tree.Options, File);
        return kept.Count > 0;
    }
}
