"""Queueing, the ready check and its bans. Ratings play no part: the first to queue are matched."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass, field

from . import hosting
from .queues import QUEUES, Queue
from .room import Room
from .wire import utc_now

LONGEST_BAN_S, BAN_MEMORY_S, FRESH_GAME_S = 15, 60, 300
OPTIONS = {"MinSpeed": "1", "MaxSpeed": "1", "mutespec": "mute", "mutelobby": "mute"}


@dataclass
class Ticket:
    queues: list
    joined_time: str


@dataclass
class Check:
    queue: Queue
    invited: list
    ready: set = field(default_factory=set)


class Matchmaker:
    def __init__(self, server):
        self.server = server
        self.tickets = {}
        self.check = None
        self.offences = defaultdict(list)
        self.banned_until = {}

    def greet(self, user):
        user.send("MatchMakerSetup", PossibleQueues=[queue.view(self.server) for queue in QUEUES])
        self.send_status(user)

    def request(self, user, request):
        wanted = [queue for queue in QUEUES if queue.name in request.get("Queues", [])]
        if self._is_invited(user.name):
            self.send_status(user)
        elif not wanted:
            if user.name in self.tickets:
                self.withdraw([user.name])
        elif reason := self._refusal(user.name):
            self.send_status(user)
            user.notice(reason)
        else:
            self.tickets.setdefault(user.name, Ticket([], utc_now())).queues = wanted
            self.announce()
            self._match()

    def _refusal(self, name):
        if (seconds := self._banned_seconds(name)) is not None:
            return f"Please rest and wait for {seconds}s because you refused previous match"
        if any(game.is_alive_in(name) and game.age() < FRESH_GAME_S for game in self._running()):
            return "You have recently started a match. Please play for at least 5 minutes before starting another."
        return None

    def withdraw(self, names):
        for name in names:
            self.tickets.pop(name, None)
        self.announce()
        if self.check and set(names) & set(self.check.invited):
            self.check.invited = [name for name in self.check.invited if name not in names]
            self._review()

    def forget(self, user):
        if self._is_invited(user.name):
            self.ban(user.name)
        if user.name in self.tickets:
            self.withdraw([user.name])

    def answer(self, user, request):
        if not self._is_invited(user.name):
            return
        if request.get("Ready"):
            self.check.ready.add(user.name)
            self._review()
        else:
            self.ban(user.name)
            user.send("AreYouReadyResult", IsBattleStarting=False, AreYouBanned=True)
            self.withdraw([user.name])

    def ban(self, name):
        now = time.monotonic()
        self.offences[name] = [at for at in self.offences[name] if now - at < BAN_MEMORY_S] + [now]
        step = self.server.ban_step_s
        self.banned_until[name] = now + min(step * len(self.offences[name]), max(step, LONGEST_BAN_S))

    def _banned_seconds(self, name):
        left = self.banned_until.get(name, -math.inf) - time.monotonic()
        return int(left) if left > 0 else None

    def _is_invited(self, name):
        return self.check is not None and name in self.check.invited

    def _waiting(self, queue):
        return [name for name, ticket in self.tickets.items() if queue in ticket.queues]

    def _running(self):
        return [room.game for room in self.server.rooms.values() if room.game]

    def _match(self):
        queue = next((queue for queue in QUEUES if len(self._waiting(queue)) >= queue.size), None)
        if self.check or not queue:
            return
        self.check = Check(queue, self._waiting(queue)[: queue.size])
        seconds = self.server.ready_check_s
        for name in self.check.invited:
            fields = {"MinimumWinChance": -1.0, "QuickPlay": False, "SecondsRemaining": math.ceil(seconds)}
            self.server.users[name].send("AreYouReady", **fields)
        self.server.later(seconds, self._conclude, self.check, True)

    def _review(self):
        check = self.check
        if len(check.invited) <= 1 or check.ready >= set(check.invited):
            self._conclude(check)
            return
        counts = {queue.name: len(check.ready.intersection(self._waiting(queue))) for queue in QUEUES}
        for name in check.invited:
            self.server.users[name].send(
                "AreYouReadyUpdate",
                ReadyAccepted=name in check.ready,
                LikelyToPlay=False,
                QueueReadyCounts=counts,
                YourBattleSize=check.queue.size,
                YourBattleReady=counts[check.queue.name],
            )

    def _conclude(self, check, is_late=False):
        if self.check is not check:
            return
        self.check = None
        is_starting = len(check.ready.intersection(check.invited)) == check.queue.size
        silent = [name for name in check.invited if is_late and name not in check.ready]
        for name in silent:
            self.ban(name)
        for name in check.invited:
            self.server.users[name].send("AreYouReadyResult", IsBattleStarting=is_starting, AreYouBanned=name in silent)
        self.withdraw(check.invited if is_starting else silent)
        if is_starting:
            self._host(check.queue, check.invited)
        self._match()

    def _host(self, queue, names):
        # The last map, since a client that assumes the default one should be caught.
        wanted = {"Mode": queue.mode, "MaxPlayers": queue.size, "Map": self.server.maps[-1]}
        room = Room(self.server, "", wanted, queue=queue)
        room.header |= {"Founder": f"MatchMaker #{room.id}", "Title": f"MM {room.id}: {queue.name}, Rank Subgiant"}
        room.options = OPTIONS | {"MatchMakerType": queue.name}
        room.open()
        for name in names:
            room.seat(name)
        for name in names:
            room.join(self.server.users[name])
        hosting.start(room)

    def announce(self):
        for user in self.server.users.values():
            self.send_status(user)

    def send_status(self, user):
        ticket = self.tickets.get(user.name)
        playing = [game.room.queue for game in self._running() for _ in game.lineup.allies]
        user.send(
            "MatchMakerStatus",
            MatchMakerEnabled=ticket is not None,
            JoinedQueues=ticket and [queue.name for queue in ticket.queues],
            QueueCounts={queue.name: len(self._waiting(queue)) for queue in QUEUES},
            CurrentEloWidth=ticket and 80,
            JoinedTime=ticket and ticket.joined_time,
            BannedSeconds=self._banned_seconds(user.name),
            InstantStartQueues=[q.name for q in QUEUES if len({*self._waiting(q), user.name}) >= q.size],
            IngameCounts={queue.name: playing.count(queue) for queue in QUEUES},
            UserCount=len(self.server.users),
            UserCountDiscord=214,
        )
