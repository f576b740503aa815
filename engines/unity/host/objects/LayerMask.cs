using System;
using System.Linq;
using Feelbench;

namespace UnityEngine;

[Serializable]
public struct LayerMask
{
    [SerializeField] private int m_Bits;

    public int value { readonly get => m_Bits; set => m_Bits = value; }

    public static implicit operator int(LayerMask mask) => mask.m_Bits;
    public static implicit operator LayerMask(int intVal) => new() { m_Bits = intVal };

    public static int NameToLayer(string layerName) => layerName == "" ? -1 : Array.IndexOf(World.Now.Project.Settings.Layers, layerName);
    public static string LayerToName(int layer) => World.Now.Project.Settings.Layers.ElementAtOrDefault(layer) ?? "";

    public static int GetMask(params string[] layerNames) =>
        layerNames.Select(NameToLayer).Where(layer => layer >= 0).Aggregate(0, (mask, layer) => mask | 1 << layer);
}
