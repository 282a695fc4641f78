"""The matchmaker's queues."""

from dataclasses import dataclass

from .wire import Mode


@dataclass(frozen=True)
class Queue:
    name: str
    mode: Mode
    size: int
    party_size: int

    def view(self, server):
        fields = {"Name": self.name, "Description": f"Queue {self.name}, from {self.size} players."}
        return fields | {"Maps": server.maps, "Game": server.game, "MaxPartySize": self.party_size}


QUEUES = [
    *(Queue(name, Mode.TEAMS, 4, 3) for name in ("Sortie", "Sortie Wide")),
    *(Queue(name, Mode.TEAMS, 8, 6) for name in ("Battle", "Battle Wide")),
    Queue("Coop", Mode.GAME_CHICKENS, 2, 5),
    *(Queue(name, Mode.GAME_1V1, 2, 1) for name in ("1v1", "1v1 Narrow", "1v1 Wide")),
    *(Queue(f"{side}v{side}+", Mode.TEAMS, 2 * side, 6) for side in range(2, 11)),
]
