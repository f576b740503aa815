using UnityEngine;

/// <summary>Walks by moving its transform, and leaves falling and jumping to its rigid body.</summary>
[RequireComponent(typeof(Rigidbody))]
public class Mover : MonoBehaviour
{
    [SerializeField] private float speed = 5f;
    [SerializeField] private float jumpImpulse = 6f;

    private Rigidbody body;
    private bool onGround;

    private void Awake()
    {
        body = GetComponent<Rigidbody>();
    }

    private void Update()
    {
        Vector3 stick = new Vector3(Input.GetAxis("Horizontal"), 0f, Input.GetAxis("Vertical"));
        transform.Translate(Vector3.ClampMagnitude(stick, 1f) * (speed * Time.deltaTime));

        if (onGround && Input.GetButtonDown("Jump"))
        {
            body.AddForce(Vector3.up * jumpImpulse, ForceMode.Impulse);
            onGround = false;
        }
    }

    private void OnCollisionStay(Collision collision)
    {
        if (collision.gameObject.CompareTag("Ground") && collision.GetContact(0).normal.y > 0.7f && body.velocity.y < 0.1f)
        {
            onGround = true;
        }
    }

    private void OnCollisionExit(Collision collision)
    {
        onGround = false;
    }
}
