using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Feelbench;

/// <summary>Refuses a run in which something that is not modelled would move the player.</summary>
internal static class Unmodelled
{
    private static Faults Faults => World.Now.Faults;

    /// <summary>Scripts switch joints and root motion on and off, so this is asked in each frame.</summary>
    public static void CheckComponents(GameObject player)
    {
        foreach (Component each in player.Components)
        {
            if (each is Missing { isActiveAndEnabled: true } missing && missing.Kind != "" && missing.Steers)
                Faults.Refuse(each.Place, $"{player.name} is moved by a {missing.Kind}, which is not modelled");
            if (each is Animator { applyRootMotion: true, isActiveAndEnabled: true } animator && HasRootMotion(animator))
                Faults.Refuse(animator.Source?.Node["m_ApplyRootMotion"].Place ?? each.Place, $"{player.name}'s Animator has root motion, which is not modelled; if its clips play in place, turn off Apply Root Motion");
        }
    }

    /// <summary>Once, in a survey.</summary>
    public static void CheckScripts(GameObject player)
    {
        World world = World.Now;
        Flow flow = world.Code.Flow;
        Component[] all = [.. player.Below(false).SelectMany(each => each.Components)];
        foreach (Component each in all)
        {
            Type type = each.GetType();
            Place Declared(string? routine) => flow.In(flow.ReachedFrom(Flow.NamesOf([type]), name => routine is null || name == routine)).Select(line => new Place(line.File, line.Line)).FirstOrDefault(each.Place);
            if (ScriptOf(each) is { } file && world.Code.ScriptAt(file) is { Error: not "" } broken) throw new Refusal(new(file, broken.ErrorLine), $"this does not compile: {broken.Error}");
            if (type.Assembly != world.Code.Assembly || Missing.IsStub(type) || !flow.MovesAnything([type], Effect.MovesBody | Effect.MovesSelf)) continue;
            if (ScriptClass.Of(type).Named("OnAnimatorMove").Length > 0) throw new Refusal(Declared("OnAnimatorMove"), $"{type.Name} moves the player in OnAnimatorMove, by root motion, which is not modelled");
            for (Type at = type; each is Missing && at != typeof(Missing); at = at.BaseType!)
            {
                if (Missing.IsStub(at)) throw new Refusal(Declared(null), $"{type.Name} derives from {at.Name}, which is from a package that is not in the project");
            }
        }
        foreach (Missing joint in world.OfType(typeof(Missing)).Cast<Missing>().Where(each => each.isActiveAndEnabled && each.Steers && each.Source is not null))
        {
            long held = joint.Source!.Node["m_ConnectedBody"].Id | joint.Source.Node["m_ConnectedRigidBody"].Id;
            if (held != 0 && !joint.transform.IsChildOf(player.transform) && player.Components.Exists(each => each.Source?.Id == held))
                throw new Refusal(joint.Place, $"{player.name} is held by a {joint.Kind}, which is not modelled");
        }
        if (world.Movers.Count > 0 || flow.MovesAnything(all.Select(each => each.GetType()))) return;
        if (player.Components.Find(each => each is Missing { Kind: "" } or Animator { applyRootMotion: true } || Missing.IsStub(each.GetType())) is { } suspect)
        {
            throw new Refusal(suspect.Place, $"no script of the project moves {player.name}, so it seems to be moved by " +
                (suspect is Animator ? "root motion, which is not modelled" : $"{(suspect as Missing)?.Kind switch { "" => "this script", var kind => kind }}, which is from a package that is not in the project"));
        }
    }

    public static string? ScriptOf(Component component) => component.GetType() == typeof(Missing) ? World.Now.Project.PathOf(component.Source?.Node["m_Script"].Guid ?? "", true) : null;

    public static void CheckContacts(Body body, List<Meeting> met)
    {
        foreach (Meeting each in met)
        {
            if (each.Solid.Body is { Settings: { IsDynamic: true } other } && other.Freedom != default)
                Faults.End($"the player meets {each.Solid.Owner.name}, and one rigid body pushing another is not modelled,");
        }
        Vector3 free = body.Settings.TurnFreedom;
        if (met.Count == 0 || free.x + free.z == 0) return;
        // A contact turns a body unless the line of its push passes through what the body stands on.
        Vector3 push = (Vector3)body.Moved.Velocity - body.Moved.FreeVelocity, normal = met[0].Normal, size = met[0].Own!.Bounds.size;
        float along = Vector3.ProjectOnPlane(push, normal).magnitude;
        float width = met[0].Own!.IsRound || normal.y < 0.999f ? 0 : (body.Space.IsFlat ? size.x : Math.Min(size.x, size.z)) / size.y;
        bool tips = met.TrueForAll(each => each.Normal == normal) && along > Math.Abs(Vector3.Dot(push, normal)) * width + 1e-3f;
        if (tips || Vector3.Scale(body.AngularVelocity, new(1, 0, 1)).magnitude > 1e-2f)
        {
            Faults.Refuse(body.Component.Place, $"{body.Component.name}'s {body.Component.GetType().Name} would roll or tip over on {met[0].Solid.Owner.name}, " +
                "which is not modelled; if it should stay upright, freeze its rotation under Constraints");
        }
    }

    public static void CheckEffector(Solid own, Solid other)
    {
        if (!ReferenceEquals(own.Body?.Component.Owner, World.Now.Player)) return;
        if (other.Owner.Components.Find(each => each is Missing { isActiveAndEnabled: true } effector && effector.Kind.EndsWith("Effector2D", StringComparison.Ordinal)) is Missing found)
            Faults.Refuse(found.Place, $"the player meets a {found.Kind}, which is not modelled");
    }

    private static readonly Dictionary<string, bool> KnownControllers = [];

    /// <summary>True unless each clip of its controller is saved as text, and leaves the root alone.</summary>
    private static bool HasRootMotion(Animator animator)
    {
        Project project = World.Now.Project;
        Node controller = animator.Source?.Node["m_Controller"] ?? Node.Nothing;
        if (controller.Id == 0) return false;
        if (KnownControllers.TryGetValue(controller.Guid, out bool known)) return known;
        bool Moves(Node motion) => project.PathOf(motion.Guid) is not { } clip || !project.IsText(clip) || project.Documents(clip).Exists(each =>
            each.Node["m_PositionCurves"].Items.Exists(curve => curve["path"].Text == "") ||
            each.Node["m_FloatCurves"].Items.Exists(curve => curve["attribute"].Text is "RootT.x" or "RootT.z" or "MotionT.x" or "MotionT.z"));
        return KnownControllers[controller.Guid] = project.PathOf(controller.Guid) is not { } file || !file.EndsWith(".controller", StringComparison.Ordinal) || !project.IsText(file) ||
            project.Documents(file).SelectMany(each => each.Node["m_Childs"].Items.Append(each.Node)).Select(each => each["m_Motion"]).Any(motion => motion.Guid != "" && Moves(motion));
    }
}
