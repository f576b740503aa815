using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Serialization;

namespace Feelbench;

/// <summary>A file of ProjectSettings, with Unity's defaults.</summary>
internal abstract class PhysicsSettings : UnityEngine.Object
{
    public Vector3 m_Gravity = new(0, -9.81f);
    public bool m_QueriesHitTriggers = true;
    public float m_DefaultContactOffset = 0.01f;

    /// <summary>A project that is older than this setting always synced.</summary>
    public bool m_AutoSyncTransforms = true;
    public bool m_AutoSimulation = true;
    public int m_SimulationMode;
    public string m_LayerCollisionMatrix = "";

    /// <summary>For each layer, those that it collides with.</summary>
    public int[] Matrix => m_LayerCollisionMatrix.Length == 256
        ? System.Runtime.InteropServices.MemoryMarshal.Cast<byte, int>(Convert.FromHexString(m_LayerCollisionMatrix)).ToArray()
        : [.. Enumerable.Repeat(-1, 32)];

    public abstract (float BounceThreshold, int VelocityIterations, int PositionIterations) Solver { get; }
    public bool StepsByItself => m_AutoSimulation && m_SimulationMode == 0;
    public bool StepsEachFrame => m_SimulationMode == 1;
}

internal sealed class PhysicsSettings2D : PhysicsSettings
{
    public PhysicsMaterial2D? m_DefaultMaterial;
    public bool m_QueriesStartInColliders = true;
    public int m_VelocityIterations = 8;
    public int m_PositionIterations = 3;
    [FormerlySerializedAs("m_VelocityThreshold")] public float m_BounceThreshold = 1;

    public override (float, int, int) Solver => (m_BounceThreshold, m_VelocityIterations, m_PositionIterations);
}

internal sealed class PhysicsSettings3D : PhysicsSettings
{
    public PhysicsMaterial? m_DefaultMaterial;
    public float m_BounceThreshold = 2;
    public int m_DefaultSolverIterations = 6;
    public int m_DefaultSolverVelocityIterations = 1;

    public override (float, int, int) Solver => (m_BounceThreshold, m_DefaultSolverVelocityIterations, m_DefaultSolverIterations);
}
