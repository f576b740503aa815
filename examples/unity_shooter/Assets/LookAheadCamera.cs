using UnityEngine;

/// <summary>
/// Leads the player towards the mouse. It goes by the mouse's place on the screen, which the camera's own
/// movement does not change.
/// </summary>
public class LookAheadCamera : MonoBehaviour
{
    [SerializeField] private Transform target;
    [SerializeField] private float lookAhead = 3f;
    [SerializeField] private float smoothTime = 0.2f;

    private Vector2 velocity;

    private void LateUpdate()
    {
        Vector2 middle = new Vector2(Screen.width, Screen.height) / 2f;
        Vector2 lead = Vector2.ClampMagnitude(((Vector2)Input.mousePosition - middle) / middle.y, 1f) * lookAhead;
        Vector2 next = Vector2.SmoothDamp(transform.position, (Vector2)target.position + lead, ref velocity, smoothTime);
        transform.position = new Vector3(next.x, next.y, transform.position.z);
    }
}
