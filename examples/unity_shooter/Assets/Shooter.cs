using UnityEngine;

/// <summary>Walks with the keys, faces the mouse, and fires.</summary>
[RequireComponent(typeof(Rigidbody2D))]
public class Shooter : MonoBehaviour
{
    [SerializeField] private float speed = 6f;
    [SerializeField] private float acceleration = 50f;
    [SerializeField] private Transform gun;
    [SerializeField] private Rigidbody2D bullet;
    [SerializeField] private float bulletSpeed = 20f;

    private Rigidbody2D body;
    private Vector2 stick;
    private int shots;

    private void Awake()
    {
        body = GetComponent<Rigidbody2D>();
    }

    private void Update()
    {
        stick = Vector2.ClampMagnitude(new Vector2(Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical")), 1f);
        Vector2 aim = Camera.main.ScreenToWorldPoint(Input.mousePosition) - transform.position;
        gun.rotation = Quaternion.Euler(0f, 0f, Mathf.Atan2(aim.y, aim.x) * Mathf.Rad2Deg);

        if (Input.GetButtonDown("Fire1"))
        {
            Rigidbody2D shot = Instantiate(bullet, gun.position + gun.right, gun.rotation);
            shot.velocity = gun.right * bulletSpeed;
            Destroy(shot.gameObject, 1f);
            shots++;
        }
    }

    private void FixedUpdate()
    {
        body.velocity = Vector2.MoveTowards(body.velocity, stick * speed, acceleration * Time.fixedDeltaTime);
    }
}
