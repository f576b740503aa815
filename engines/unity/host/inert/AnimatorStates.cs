using System.Collections.Generic;
using System.Linq;
using Feelbench;

namespace UnityEngine;

/// <summary>
/// It answers only where the controller leaves no doubt: a state that nothing can have led to, or one that a script has
/// played and that has no way out. Any other answer is a gap at the line that asked for it.
/// </summary>
public readonly struct AnimatorStateInfo
{
    private readonly Animator animator;
    private readonly Place asked;

    internal AnimatorStateInfo(Animator animator, Place asked) => (this.animator, this.asked) = (animator, asked);

    public float length => Known(animator.SettledState?.Length / animator.speed);
    public float normalizedTime => Known(animator.TimeInState * animator.speed / animator.SettledState?.Length);
    public int shortNameHash => Known(animator.SettledState?.Hash);

    public bool IsName(string name) => Is(
        state => state.Hash == Animator.StringToHash(name[(name.LastIndexOf('.') + 1)..]));
    public bool IsTag(string tag) => Is(state => state.Tag == tag);

    private bool Is(System.Func<ControllerState, bool> test) => Known(animator.SettledState is { } settled
            ? test(settled)
            : animator.States?.Where(test).Any(animator.MayHaveEntered) == false ? false
                                                                                 : (bool?)null);

    private T Known<T>(T? value)
        where T : struct
    {
        if (value is null) World.Now.Faults.Reach(asked, "the state of an Animator");
        return value ?? default;
    }
}

/// <summary>A state of an Animator's controller. Each way in has the parameters that must be true, or triggered, for
/// it.</summary>
internal sealed record ControllerState(int Hash, string Tag, float? Length, bool HasWayOut, List<int[]> WaysIn)
{
    private static readonly Dictionary<string, List<ControllerState>?> Known = [];

    /// <summary>Null if the controller is not saved as text.</summary>
    public static List<ControllerState>? AllOf(string guid) => Known.TryGetValue(guid,
                                              out List<ControllerState>? known) ? known : Known[guid] = Read(guid);

    private static List<ControllerState>? Read(string guid)
    {
        const int IsTrue = 1;
        Project project = World.Now.Project;
        if (project.PathOf(guid) is not { } file || !file.EndsWith(".controller", System.StringComparison.Ordinal) ||
            !project.IsText(file))
            return null;
        List<Document> all = project.Documents(file);
        List<Node> machines = [.. all.Where(each => each.Type == "AnimatorStateMachine").Select(each => each.Node)];
        bool isSimple = machines.Count == 1 && machines[0]["m_AnyStateTransitions"].Items.Count == 0;
        float? LengthOf(Node state) => project.PathOf(state["m_Motion"].Guid) is { }
        clip && project.IsText(clip) && state["m_SpeedParameterActive"].Int == 0
            ? project.Documents(clip)
                  .Select(each => each.Node["m_AnimationClipSettings"]["m_StopTime"].Float / state["m_Speed"].Float)
                  .Max()
            : null;
        IEnumerable<int[]> WaysInto(long id) =>
            all.Where(each => each.Node["m_DstState"].Id == id)
                .Select(each => each.Node["m_Conditions"]
                            .Items.Where(test => test["m_ConditionMode"].Int == IsTrue)
                            .Select(test => Animator.StringToHash(test["m_ConditionEvent"].Text))
                            .ToArray())
                .Concat(machines.Where(each => each["m_DefaultState"].Id == id)
                        .Select(
                            _ => System.Array.Empty<int>()));
        return [..all.Where(each => each.Type == "AnimatorState")
                .Select(each => new ControllerState(Animator.StringToHash(each.Node["m_Name"].Text),
                            each.Node["m_Tag"].Text, LengthOf(each.Node),
                            !isSimple || each.Node["m_Transitions"].Items.Count > 0, [..WaysInto(each.Id)]))];
    }
}
