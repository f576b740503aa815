using UnityEngine;

public abstract class HeroState
{
    /// <summary>A controller is grounded only while it moves into the ground.</summary>
    protected const float GroundPush = 2f;

    /// <summary>This state, or the one that follows it.</summary>
    public abstract HeroState NextState(Hero hero);

    public abstract void Steer(Hero hero, float dt);

    protected static void Accelerate(Hero hero, float speed, float rise, float dt)
    {
        Vector3 level = new Vector3(hero.Velocity.x, 0f, hero.Velocity.z);
        hero.Velocity = Vector3.MoveTowards(level, hero.Stick * speed, hero.Stats.acceleration * dt) + Vector3.up * rise;
    }
}
