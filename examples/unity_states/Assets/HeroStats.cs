using UnityEngine;

[CreateAssetMenu(menuName = "Hero Stats")]
public class HeroStats : ScriptableObject
{
    public float walkSpeed = 4f;
    public float flySpeed = 6f;
    public float acceleration = 30f;
    public float liftSpeed = 5f;
    public float gravity = 20f;
    public float fallSpeed = 15f;
}
