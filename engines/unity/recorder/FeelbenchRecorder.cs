using System;
using System.IO;
using UnityEngine;

/// <summary>
/// Records a CharacterController for feelbench, a row a frame. Add it to the same object. Input is
/// read through the Input Manager; with the Input System, assign Move and Pressed instead.
/// </summary>
[RequireComponent(typeof(CharacterController))]
[DefaultExecutionOrder(32000)] // After the game's own scripts, in every phase.
public sealed class FeelbenchRecorder : MonoBehaviour
{
    [Tooltip("Written under Application.persistentDataPath, unless the path is absolute.")]
    public string file = "recording.csv";

    [Tooltip("Each is recorded in lower case, as input.jump.")]
    public string[] buttons = { "Jump" };

    // The raw axes: Input.GetAxis eases off after a release, which would hide the time to stop.
    public Func<Vector2> Move = () => new Vector2(Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical"));
    // A tap that is over within a frame shows only as a button going down.
    public Func<string, bool> Pressed = button => Input.GetButton(button) || Input.GetButtonDown(button);

    CharacterController body;
    StreamWriter writer;
    double time;
    Vector3 lastPosition;
    Vector3 stepVelocity;

    void Start()
    {
        body = GetComponent<CharacterController>();
        writer = new StreamWriter(Path.Combine(Application.persistentDataPath, file));
        lastPosition = transform.position;
        writer.Write("time,x,y,z,vel.x,vel.y,vel.z,grounded,on_wall,on_ceiling,facing,input.move.x,input.move.y");
        foreach (string button in buttons)
            writer.Write(",input." + button.ToLowerInvariant().Replace(' ', '_'));
        writer.WriteLine();
        WriteRow(Vector3.zero);
    }

    // A frame may hold any number of fixed steps, so their velocity is taken over a step's length.
    void FixedUpdate() => stepVelocity = TakeDisplacement() / Time.fixedDeltaTime;

    // LateUpdate follows every Update and FixedUpdate, wherever the game moves the body.
    void LateUpdate()
    {
        if (writer == null || Time.deltaTime <= 0) return;
        time += Time.deltaTime;
        WriteRow(stepVelocity + TakeDisplacement() / Time.deltaTime);
    }

    void OnDestroy() => writer?.Dispose();

    Vector3 TakeDisplacement()
    {
        Vector3 moved = transform.position - lastPosition;
        lastPosition = transform.position;
        return moved;
    }

    void WriteRow(Vector3 velocity)
    {
        Vector3 feet = transform.TransformPoint(body.center + Vector3.down * (body.height / 2));
        float facing = Mathf.Atan2(transform.forward.z, transform.forward.x) * Mathf.Rad2Deg;
        bool onWall = (body.collisionFlags & CollisionFlags.Sides) != 0;
        bool onCeiling = (body.collisionFlags & CollisionFlags.Above) != 0;
        Vector2 move = Move();
        // The invariant culture keeps decimal points in every locale.
        writer.Write(FormattableString.Invariant(
            $"{time:F9},{feet.x:R},{feet.y:R},{feet.z:R},{velocity.x:R},{velocity.y:R},{velocity.z:R}"));
        writer.Write(FormattableString.Invariant(
            $",{body.isGrounded},{onWall},{onCeiling},{facing},{move.x},{move.y}"));
        foreach (string button in buttons)
            writer.Write(Pressed(button) ? ",1" : ",0");
        writer.WriteLine();
    }
}
