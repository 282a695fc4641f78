"""A room: its header, members and bots."""

import itertools
import secrets
import time
from collections import defaultdict

from .wire import Mode, Place, Sync, local_now, message

KICK_S = 300
MOST_PLAYERS = 32


def best_name(words, names):
    """The exact name, or else the shortest that holds every word."""
    fitting = [name for name in names if all(word in name.lower() for word in words.lower().split())]
    return words if words in names else min(fitting, key=len, default=None)


class Room:
    def __init__(self, server, founder, wanted, permanent=False, queue=None):
        self.server, self.permanent, self.queue = server, permanent, queue
        self.id = next(server.room_ids)
        self.mode = wanted.get("Mode", Mode.NONE)
        self.password = wanted.get("Password", "")
        self.players, self.bots, self.options, self.map_options = {}, {}, {}, {}
        self.game = self.poll = None
        self.kicked_at = {}
        self.script_passwords = defaultdict(lambda: secrets.token_hex(16))
        self._arrivals = itertools.count(1)
        self._announced_counts = None
        self.header = {
            "BattleID": self.id,
            "Engine": (self.mode == Mode.NONE and wanted.get("Engine")) or server.engine,
            "Founder": founder,
            "Game": self.resolve_game(wanted.get("Game")),
            "IsMatchMaker": queue is not None,
            "IsRunning": False,
            "Map": best_name(wanted["Map"], server.maps) or wanted["Map"] if wanted.get("Map") else server.maps[0],
            "MaxPlayers": self.allowed_size(wanted.get("MaxPlayers")),
            "Mode": int(self.mode),
            "Password": "?" if self.password else "",
            "PlayerCount": 0,
            "SpectatorCount": 0,
            "Title": wanted.get("Title", f"{founder}'s Battle")[:200],
            "TimeQueueEnabled": False,
            "MaxEvenPlayers": 0,
        }
        if self.header["Game"] != server.game:
            self.options["noelo"] = "1"

    def resolve_game(self, words):
        if not words or words == "zk:stable":
            return self.server.game
        return best_name(words, [self.server.game]) or words

    def allowed_size(self, wanted):
        if self.mode == Mode.GAME_1V1:
            return 2
        return min(wanted or (10 if self.mode == Mode.GAME_CHICKENS else 16), MOST_PLAYERS)

    def open(self):
        if not self.queue:
            self.change(Game=self.header["Game"])
        if self.permanent:
            self.change(Map=self.header["Map"])
        self.server.rooms[self.id] = self
        self.server.broadcast("BattleAdded", Header=self.header)

    def remove(self):
        for member in self.members():
            member.room = None
            member.show_room(None)
        self.players.clear()
        self.poll = None
        del self.server.rooms[self.id]
        self.server.broadcast("BattleRemoved", BattleID=self.id)

    def remove_if_deserted(self):
        if not (self.players or self.game or self.permanent):
            self.remove()

    def change(self, **fields):
        self.header |= fields
        self.server.broadcast("BattleUpdate", Header={"BattleID": self.id} | fields)

    def announce(self):
        self.server.broadcast("BattleUpdate", Header=self.header)

    def announce_counts(self):
        counts = {key: self.header[key] for key in ("PlayerCount", "SpectatorCount")}
        if counts != self._announced_counts:
            self._announced_counts = counts
            self.change(**counts)

    def members(self):
        return [user for user in self.server.users.values() if user.room is self]

    def playing(self):
        return [name for name, status in self.players.items() if not status["IsSpectator"]]

    def is_founder(self, user):
        return user.name == self.header["Founder"]

    def send(self, command, /, **fields):
        for member in self.members():
            member.send(command, **fields)

    def say(self, text):
        self.send("Say", **message(Place.BATTLE, "Nightwatch", text, emote=True))

    def tell(self, user, text):
        user.send("Say", **message(Place.BATTLE_PRIVATE, "Nightwatch", text, user.name, emote=True))

    def is_barred(self, user):
        """Asking renews the bar."""
        barred = user.name in self.kicked_at and time.monotonic() - self.kicked_at[user.name] < KICK_S
        if barred:
            self.kicked_at[user.name] = time.monotonic()
        return barred

    def seat(self, name):
        order = 0 if self.queue else next(self._arrivals)
        status = {"AllyNumber": 0, "IsSpectator": False, "QueueOrder": order, "Name": name}
        self.players[name] = status | {"Sync": Sync.UNKNOWN.value, "JoinTime": local_now()}

    def join(self, user):
        if user.room not in (None, self):
            user.room.leave(user)
        if user.name not in self.players:
            self.seat(user.name)
        is_overflow = self._settle(user.name)
        others = [member for member in self.members() if member is not user]
        for other in others:
            user.meet(other)
        user.room = self
        user.show_room(self.id)
        lists = {"Bots": list(self.bots.values()), "Options": self.options, "Players": list(self.players.values())}
        user.send("JoinBattleSuccess", BattleID=self.id, **lists, MapOptions=self.map_options)
        for other in others:
            other.send("UpdateUserBattleStatus", **self.players[user.name])
        if is_overflow:
            self.tell(user, "This battle is full.")
        if self.game:
            clock = time.strftime("%H:%M:%S", time.gmtime(self.game.age()))
            self.tell(user, f"THIS GAME IS CURRENTLY IN PROGRESS, PLEASE WAIT UNTIL IT ENDS! Running for {clock}")
            self.tell(user, "If you say !notify, I will message you when the current game ends.")
        if self.poll:
            user.send("BattlePoll", **self.poll.view())

    def update_status(self, name, **changes):
        self.players[name] |= changes
        if self._settle(name):
            self.tell(self.server.users[name], "This battle is full.")
        self.send("UpdateUserBattleStatus", **self.players[name])

    def _settle(self, name):
        """Applies the room's limits to one member. True if that took away a player's seat."""
        status = self.players[name]
        if self.mode != Mode.NONE:
            status["AllyNumber"] = 0
        is_outsider = self.queue and self.game and name not in self.game.lineup.allies
        is_overflow = not status["IsSpectator"] and (len(self.playing()) > self.header["MaxPlayers"] or is_outsider)
        if is_overflow:
            status["IsSpectator"] = True
        self._count()
        return is_overflow

    def _count(self):
        playing = len(self.playing())
        self.header |= {"PlayerCount": playing, "SpectatorCount": len(self.players) - playing}

    def leave(self, user):
        del self.players[user.name]
        self._count()
        user.room = None
        user.show_room(None)
        for name in [name for name, bot in self.bots.items() if bot["Owner"] == user.name]:
            self.remove_bot(name)
        self.remove_if_deserted()

    def remove_bot(self, name):
        del self.bots[name]
        self.send("RemoveBot", Name=name)

    def kick(self, user):
        self.kicked_at[user.name] = time.monotonic()
        if self.game:
            self.game.say(f"/kick {user.name}")
        user.notice("You were kicked from battle")
        self.leave(user)
