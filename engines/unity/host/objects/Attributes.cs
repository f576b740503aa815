using System;

// Attributes that change nothing in a run are not here: the compiler drops any that it does not know.
namespace UnityEngine
{
    [AttributeUsage(AttributeTargets.All)]
    public sealed class SerializeField : Attribute;

    [AttributeUsage(AttributeTargets.All)]
    public sealed class SerializeReference : Attribute;

    [AttributeUsage(AttributeTargets.All)]
    public sealed class HideInInspector : Attribute;

    [AttributeUsage(AttributeTargets.All)]
    public class PropertyAttribute : Attribute
    {
        public int order { get; set; }
    }

    [AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
    public sealed class HeaderAttribute(string header) : PropertyAttribute
    {
        public string header { get; } = header;
    }

    [AttributeUsage(AttributeTargets.All)]
    public sealed class TooltipAttribute(string tooltip) : PropertyAttribute
    {
        public string tooltip { get; } = tooltip;
    }

    [AttributeUsage(AttributeTargets.All)]
    public sealed class RangeAttribute(float min, float max) : PropertyAttribute
    {
        public float min { get; } = min;
        public float max { get; } = max;
    }

    [AttributeUsage(AttributeTargets.All)]
    public sealed class MinAttribute(float min) : PropertyAttribute
    {
        public float min { get; } = min;
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent(params Type[] types) : Attribute
    {
        public Type[] Types { get; } = types;
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrder(int order) : Attribute
    {
        public int order { get; } = order;
    }

    public enum RuntimeInitializeLoadType { AfterSceneLoad, BeforeSceneLoad, AfterAssembliesLoaded, BeforeSplashScreen, SubsystemRegistration }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType = default) : Attribute
    {
        public RuntimeInitializeLoadType loadType { get; } = loadType;
    }

    public interface ISerializationCallbackReceiver
    {
        void OnBeforeSerialize();
        void OnAfterDeserialize();
    }
}

namespace UnityEngine.Serialization
{
    [AttributeUsage(AttributeTargets.Field, AllowMultiple = true)]
    public sealed class FormerlySerializedAsAttribute(string oldName) : Attribute
    {
        public string oldName { get; } = oldName;
    }
}
