using UnityEngine;

public class WalkState : HeroState
{
    public override HeroState NextState(Hero hero)
    {
        if (hero.WantsToFly || !hero.IsGrounded)
        {
            return new FlyState();
        }

        return hero.Stick == Vector3.zero ? new IdleState() : this;
    }

    public override void Steer(Hero hero, float dt)
    {
        Accelerate(hero, hero.Stats.walkSpeed, -GroundPush, dt);
    }
}
