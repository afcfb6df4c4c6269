"""Gymnasium environments: the learner has one seat, and agents play the others."""

import gymnasium

from potion_envs.catalogue import GAMES


def register() -> None:
    """Register "potions/Poison-v0" and the like. Their modules load when they are first made."""
    for env_id in GAMES:
        namespace, _, versioned_name = env_id.partition("/")
        gymnasium.register(
            f"{namespace}/{versioned_name.capitalize()}",
            entry_point=f"{__name__}.env:OneSeatEnv",
            vector_entry_point=f"{__name__}.vector:OneSeatVectorEnv",
            kwargs={"game": env_id},
            # Gymnasium's wrappers would hide `action_masks`, and the envs check their own use.
            order_enforce=False,
            disable_env_checker=True,
        )
