"""Accounts, and what is known of them while they are online."""

from dataclasses import dataclass

from .wire import utc_now

LEVEL, RANK, ELO = 12, 2, 1480


@dataclass
class Account:
    id: int
    name: str
    password_hash: str
    banned: bool = False
    muted: bool = False
    vote_banned: bool = False
    display_name: str | None = None
    logged_out_at: float = float("-inf")


class User:
    """Lasts through a second login, which is how channels, room and queues carry over."""

    def __init__(self, server, account):
        self.server, self.account, self.name = server, account, account.name
        self.connection = None
        self.room = None
        self.may_speak_at = float("-inf")

    def attach(self, connection, lobby_version):
        self.connection, self.lobby_version = connection, lobby_version
        self.seen = {self.name}
        # Differs from `room` after a second login.
        self.shown_room_id = None
        self.away_since = self.in_game_since = None
        connection.user = self

    def send(self, command, /, **fields):
        self.connection.send(command, **fields)

    def notice(self, text):
        self.connection.notice(text)

    def meet(self, other):
        for viewer, subject in ((self, other), (other, self)):
            if subject.name not in viewer.seen:
                viewer.see(subject)

    def see(self, other):
        self.seen.add(other.name)
        self.send("User", **other.record())

    def publish(self):
        for viewer in self.server.users.values():
            if self.name in viewer.seen:
                viewer.see(self)

    def show_room(self, room_id):
        if room_id != self.shown_room_id:
            self.shown_room_id = room_id
            self.publish()

    def record(self):
        return {
            "AccountID": self.account.id,
            "Avatar": "cloakraid",
            "AwaySince": self.away_since,
            "BanMute": self.account.muted,
            "BanVotes": self.account.vote_banned,
            "BanSpecChat": False,
            "BattleID": self.shown_room_id,
            "Country": "NZ",
            "DisplayName": self.account.display_name,
            "InGameSince": self.in_game_since,
            "IsAdmin": False,
            "IsBot": False,
            "LobbyVersion": self.lobby_version,
            "Name": self.name,
            "Icon": f"{RANK}_{RANK}",
            "IsAway": bool(self.away_since),
            "IsInBattleRoom": self.shown_room_id is not None,
            "IsInGame": bool(self.in_game_since),
            "EffectiveMmElo": ELO,
            "EffectiveElo": ELO,
            "Level": LEVEL,
            "Rank": RANK,
        }

    def send_profile(self):
        ranks = {"Level": LEVEL, "LevelUpRatio": "0.40", "Rank": RANK, "RankUpRatio": "0.25"}
        ratings = dict.fromkeys(("EffectiveElo", "EffectiveMmElo", "EffectivePwElo"), ELO)
        stocks = dict.fromkeys(("PwMetal", "PwDropships", "PwBombers", "PwWarpcores"), "0.00")
        self.send("UserProfile", Name=self.name, Awards=[], Badges=[], **ranks, **ratings, Kudos=0, **stocks)


def change_status(user, request):
    def since(field, before):
        return (before or utc_now()) if request.get(field, bool(before)) else None

    status = since("IsAfk", user.away_since), since("IsInGame", user.in_game_since)
    if status != (user.away_since, user.in_game_since):
        user.away_since, user.in_game_since = status
        user.publish()
