using System;
using System.IO;
using UnityEngine;

/// <summary>
/// Records a CharacterController for feelbench, a row a frame. Add it to the same object. Input is
/// read through the Input Manager; with the Input System, assign Move and Pressed instead.
/// </summary>
[RequireComponent(typeof(CharacterController))]
public sealed class FeelbenchRecorder : MonoBehaviour
{
    [Tooltip("Written under Application.persistentDataPath, unless the path is absolute.")]
    public string file = "recording.csv";

    [Tooltip("Each is recorded in lower case, as input.jump.")]
    public string[] buttons = { "Jump" };

    public Func<Vector2> Move = () => new Vector2(Input.GetAxis("Horizontal"), Input.GetAxis("Vertical"));
    public Func<string, bool> Pressed = Input.GetButton;

    CharacterController body;
    StreamWriter writer;
    double time;

    void Start()
    {
        body = GetComponent<CharacterController>();
        writer = new StreamWriter(Path.Combine(Application.persistentDataPath, file));
        writer.Write("time,x,y,z,grounded,on_wall,on_ceiling,facing,input.move.x,input.move.y");
        foreach (string button in buttons)
            writer.Write(",input." + button.ToLowerInvariant().Replace(' ', '_'));
        writer.WriteLine();
        WriteRow();
    }

    // LateUpdate follows every Update and FixedUpdate, wherever the game moves the body.
    void LateUpdate()
    {
        if (writer == null || Time.deltaTime <= 0) return;
        time += Time.deltaTime;
        WriteRow();
    }

    void OnDestroy() => writer?.Dispose();

    void WriteRow()
    {
        Vector3 feet = transform.TransformPoint(body.center + Vector3.down * (body.height / 2));
        float facing = Mathf.Atan2(transform.forward.z, transform.forward.x) * Mathf.Rad2Deg;
        bool onWall = (body.collisionFlags & CollisionFlags.Sides) != 0;
        bool onCeiling = (body.collisionFlags & CollisionFlags.Above) != 0;
        Vector2 move = Move();
        // The invariant culture keeps decimal points in every locale.
        writer.Write(FormattableString.Invariant(
            $"{time:F9},{feet.x:R},{feet.y:R},{feet.z:R},{body.isGrounded},{onWall},{onCeiling},{facing},{move.x},{move.y}"));
        foreach (string button in buttons)
            writer.Write(Pressed(button) ? ",1" : ",0");
        writer.WriteLine();
    }
}
