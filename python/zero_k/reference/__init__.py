"""A player for each family of suite 2. It sees only its seat's observation, and answers every 15 s as a model would."""

import weakref
from collections.abc import Callable

from ..connection import Error
from ..game import Game
from . import attacking, defending, whole_game
from .sight import Order, Sight

Player = Callable[[Sight], list[Order]]

PLAYERS: dict[str, Player] = {
    "breach": attacking.breach,
    "comeback": attacking.comeback,
    "convoy": attacking.convoy,
    "crossing": attacking.crossing,
    "depots": attacking.depots,
    "flanks": defending.flanks,
    "foray": attacking.foray,
    "garrison": defending.garrison,
    "harvest": defending.harvest,
    "outposts": defending.outposts,
    "pickets": defending.pickets,
    "posts": defending.posts,
    "remnant": attacking.remnant,
    "rescue": defending.rescue,
    "sally": attacking.sally,
    "watch": defending.watch,
}

_LAST_WISHES = weakref.WeakKeyDictionary[Game, list[Order]]()


def decide(game: Game) -> list[Order]:
    """The commands for this turn. One that the last turn gave is not given again."""
    scenario = game.observation.get("scenario")
    if scenario and scenario["name"] not in PLAYERS:
        raise Error(f"{scenario['name']} has no reference player; those that have are {', '.join(PLAYERS)}", "invalid")
    wishes = (PLAYERS[scenario["name"]] if scenario else whole_game.play)(Sight(game.observation))
    before, _LAST_WISHES[game] = _LAST_WISHES.get(game, []), wishes
    return [order for order in wishes if order not in before]
