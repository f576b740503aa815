namespace UnityEngine.InputSystem
{
    public interface IInputInteraction;
}

namespace UnityEngine.InputSystem.Interactions
{
    public sealed class PressInteraction : IInputInteraction;

    public sealed class HoldInteraction : IInputInteraction;

    public sealed class TapInteraction : IInputInteraction;

    public sealed class SlowTapInteraction : IInputInteraction;
}
