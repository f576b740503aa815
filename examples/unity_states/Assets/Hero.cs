using UnityEngine;

/// <summary>Moves by whichever of its states is current. Holding Jump flies.</summary>
[RequireComponent(typeof(CharacterController))]
public class Hero : MonoBehaviour
{
    [SerializeField] private HeroStats stats;

    private CharacterController controller;
    private HeroState currentState;

    public HeroStats Stats => stats;
    public bool IsGrounded => controller.isGrounded;
    public bool WantsToFly => Input.GetButton("Jump");
    public Vector3 Stick => Vector3.ClampMagnitude(new Vector3(Input.GetAxisRaw("Horizontal"), 0f, Input.GetAxisRaw("Vertical")), 1f);
    public Vector3 Velocity { get; set; }

    private void Awake()
    {
        controller = GetComponent<CharacterController>();
        currentState = new FlyState();
    }

    private void Update()
    {
        currentState = currentState.NextState(this);
        Vector3 before = Velocity;
        currentState.Steer(this, Time.deltaTime);

        // The mean of the frame's two velocities gives the same path at any frame rate.
        CollisionFlags met = controller.Move((before + Velocity) * (0.5f * Time.deltaTime));
        if (met.HasFlag(CollisionFlags.Above) && Velocity.y > 0f)
        {
            Velocity = new Vector3(Velocity.x, 0f, Velocity.z);
        }
    }
}
