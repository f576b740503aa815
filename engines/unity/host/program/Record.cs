using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text.Json;
using UnityEngine;

namespace Feelbench;

/// <summary>A JSON object of an answer. .NET's serializer would take longer to start than a profile takes to run.</summary>
internal sealed class Record : Dictionary<string, object?>
{
    public void Save(string path)
    {
        using FileStream file = File.Create(path);
        using var writer = new Utf8JsonWriter(file);
        Write(writer, this);
    }

    private static void Write(Utf8JsonWriter writer, object? value)
    {
        switch (value)
        {
            case null:
                writer.WriteNullValue();
                break;
            case string text:
                writer.WriteStringValue(text);
                break;
            case bool flag:
                writer.WriteBooleanValue(flag);
                break;
            case Vector3 vector:
                Write(writer, new[] { vector.x, vector.y, vector.z });
                break;
            case Record record:
                writer.WriteStartObject();
                foreach ((string key, object? member) in record)
                {
                    writer.WritePropertyName(key);
                    Write(writer, member);
                }
                writer.WriteEndObject();
                break;
            case IEnumerable items:
                writer.WriteStartArray();
                foreach (object? item in items) Write(writer, item);
                writer.WriteEndArray();
                break;
            default:
                writer.WriteNumberValue(Convert.ToDouble(value, CultureInfo.InvariantCulture));
                break;
        }
    }
}
