using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Emit;

namespace Feelbench;

internal sealed record Problem(Source? Source, Diagnostic Diagnostic)
{
    public string Id => Diagnostic.Id;
    public string Message => Diagnostic.GetMessage(CultureInfo.InvariantCulture);
    public int Line => Source?.LineAt(Diagnostic.Location.SourceSpan.Start) ?? 0;
    public SyntaxNode? Node => Source?.Root.FindNode(Diagnostic.Location.SourceSpan, getInnermostNodeForTie: true);
}

/// <summary>The scripts as one compilation, with a file of our own for the types that they lack.</summary>
internal sealed class Build
{
    private readonly StringBuilder prelude = new("""
        global using PhysicMaterial = UnityEngine.PhysicsMaterial;
        global using PhysicMaterialCombine = UnityEngine.PhysicsMaterialCombine;

        """);

    private readonly CSharpCompilation empty;
    private List<Source> doubtful;

    public Build(List<Source> sources)
    {
        Sources = doubtful = sources;
        string runtime = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
        IEnumerable<string> libraries = Directory.GetFiles(runtime, "System.*.dll").Where(each => !each.Contains("Native")).Append(Path.Join(AppContext.BaseDirectory, "UnityEngine.dll"));
        // Without optimisation an exception has its exact line, and nothing is compiled twice while it runs.
        empty = CSharpCompilation.Create("Assembly-CSharp", null, libraries.Select(each => MetadataReference.CreateFromFile(each)),
            new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true, deterministic: true, warningLevel: 0));
        Compilation = Current();
    }

    public List<Source> Sources { get; }
    public CSharpCompilation Compilation { get; private set; }

    public SemanticModel Model(Source source) => Compilation.GetSemanticModel(source.Tree);
    public void Declare(string declaration) => prelude.AppendLine(declaration);

    public void Commit()
    {
        doubtful = [.. Sources.Where(each => each.Commit() | doubtful.Contains(each))];
        Compilation = Current();
    }

    /// <summary>Only of the files that have had errors or been edited. `Emit` finds any others.</summary>
    public Problem[] Errors()
    {
        Problem[] errors = [.. doubtful.AsParallel().AsOrdered().SelectMany(source => ErrorsAmong(Model(source).GetDiagnostics()))];
        doubtful = [.. errors.Select(each => each.Source).OfType<Source>().Distinct()];
        return errors;
    }

    public Problem[] Emit(string path)
    {
        var image = new MemoryStream();
        EmitResult result = Compilation.Emit(image, options: new(debugInformationFormat: DebugInformationFormat.Embedded));
        if (result.Success) File.WriteAllBytes(path, WithWritableStatics(image.ToArray()));
        return [.. ErrorsAmong(result.Diagnostics)];
    }

    /// <summary>The host sets each static field back before a run, which .NET forbids for one that is read-only.</summary>
    private static byte[] WithWritableStatics(byte[] image)
    {
        using var file = new PEReader(new MemoryStream(image));
        MetadataReader metadata = file.GetMetadataReader();
        int table = file.PEHeaders.MetadataStartOffset + metadata.GetTableMetadataOffset(TableIndex.Field);
        foreach (FieldDefinitionHandle handle in metadata.FieldDefinitions)
        {
            FieldAttributes flags = metadata.GetFieldDefinition(handle).Attributes;
            if (flags.HasFlag(FieldAttributes.Static) && !flags.HasFlag(FieldAttributes.HasFieldRVA))
                image[table + (MetadataTokens.GetRowNumber(handle) - 1) * metadata.GetTableRowSize(TableIndex.Field)] &= unchecked((byte)~FieldAttributes.InitOnly);
        }
        return image;
    }

    private IEnumerable<Problem> ErrorsAmong(IEnumerable<Diagnostic> diagnostics) => diagnostics.Where(each => each.Severity == DiagnosticSeverity.Error)
        .OrderBy(each => each.Location.SourceSpan.Start).Select(each => new Problem(Sources.Find(source => source.Tree == each.Location.SourceTree), each));

    private CSharpCompilation Current() => empty.AddSyntaxTrees(Sources.Select(each => each.Tree).Append(
        CSharpSyntaxTree.ParseText(prelude.ToString(), new(LanguageVersion.CSharp11), "", Encoding.UTF8)));
}
