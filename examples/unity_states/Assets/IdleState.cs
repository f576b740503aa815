using UnityEngine;

public class IdleState : HeroState
{
    public override HeroState NextState(Hero hero)
    {
        if (hero.WantsToFly || !hero.IsGrounded)
        {
            return new FlyState();
        }

        return hero.Stick == Vector3.zero ? this : new WalkState();
    }

    public override void Steer(Hero hero, float dt)
    {
        Accelerate(hero, 0f, -GroundPush, dt);
    }
}
