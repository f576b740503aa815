using UnityEngine;

public class FlyState : HeroState
{
    public override HeroState NextState(Hero hero)
    {
        return hero.IsGrounded && !hero.WantsToFly ? new IdleState() : this;
    }

    public override void Steer(Hero hero, float dt)
    {
        HeroStats stats = hero.Stats;
        float from = hero.IsGrounded && hero.WantsToFly ? Mathf.Max(hero.Velocity.y, 0f) : hero.Velocity.y;
        float rise = Mathf.MoveTowards(from, hero.WantsToFly ? stats.liftSpeed : -stats.fallSpeed, stats.gravity * dt);
        Accelerate(hero, stats.flySpeed, rise, dt);
    }
}
