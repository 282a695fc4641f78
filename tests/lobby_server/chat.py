"""Channels, private messages, stored chat and the flood rule."""

import time
from dataclasses import dataclass, field

from . import commands
from .wire import Place, as_stored, message

LONGEST_TEXT = 2000
MAIN_TOPIC = {"SetBy": "ModOwl", "SetDate": "2026-01-05T18:02:11.437", "Text": "General chat"}


@dataclass
class Channel:
    name: str
    password: str = ""
    members: list = field(default_factory=list)

    def send(self, command, /, **fields):
        for member in self.members:
            member.send(command, **fields)


class Chat:
    def __init__(self, server):
        self.server = server
        self.channels = {}
        self.history = []

    def say(self, user, request):
        place, target = request.get("Place", Place.CHANNEL), request.get("Target")
        units = request.get("Text", "").encode("utf-16-le", "replace")[: 2 * LONGEST_TEXT]
        if user.account.muted:
            return
        now = time.monotonic()
        if now < user.may_speak_at:
            self.server.dropped_says.append(request | {"User": user.name})
            return
        user.may_speak_at = max(user.may_speak_at, now - 5) + max(1, 0.05 * len(units) / 2)

        said = message(place, user.name, units.decode("utf-16-le", "replace"), target, request.get("IsEmote", False))
        if place == Place.CHANNEL and target in self.channels and user in self.channels[target].members:
            self.post(said)
        elif place == Place.USER:
            self.whisper(said)
        elif place == Place.BATTLE and user.room:
            user.room.send("Say", **said)
            if not said["IsEmote"]:
                commands.hear(user.room, user, said["Text"])

    def post(self, said):
        self.history.append((time.monotonic(), said))
        self.channels[said["Target"]].send("Say", **said)

    def relay(self, channel, speaker, text):
        """A line from Discord, whose speaker has no user record."""
        self.post(message(Place.CHANNEL, speaker, text, channel) | {"Source": 0})

    def whisper(self, said):
        self.history.append((time.monotonic(), said))
        for name in (said["Target"], said["User"]):
            if name in self.server.users:
                self.server.users[name].send("Say", **said)

    def replay_private(self, user):
        self._replay(user, Place.USER, user.name, 200)

    def _replay(self, user, place, target, most):
        missed = [said for at, said in self.history if at > user.account.logged_out_at]
        for said in [said for said in missed if (said["Place"], said["Target"]) == (place, target)][-most:]:
            user.send("Say", **said | {"Time": as_stored(said["Time"]), "Ring": False})

    def join(self, user, request):
        name, password = request.get("ChannelName", ""), request.get("Password", "")
        channel = self.channels.setdefault(name, Channel(name, password))
        if reason := refusal(channel, user, password):
            user.send("JoinChannelResponse", ChannelName=name, Reason=reason, Success=False)
            return
        for member in channel.members:
            user.meet(member)
        channel.members.append(user)
        is_main = name == "zk"
        view = {"ChannelName": name, "IsDeluge": is_main, "Topic": MAIN_TOPIC if is_main else {}}
        view["Users"] = [member.name for member in channel.members]
        user.send("JoinChannelResponse", Channel=view, ChannelName=name, Success=True)
        self._replay(user, Place.CHANNEL, name, 20 if is_main else 200)
        channel.send("ChannelUserAdded", ChannelName=name, UserName=user.name)

    def leave(self, user, request):
        channel = self.channels.get(request.get("ChannelName"))
        if channel and user in channel.members:
            channel.send("ChannelUserRemoved", ChannelName=channel.name, UserName=user.name)
            channel.members.remove(user)

    def leave_all(self, user):
        for name in self.channels:
            self.leave(user, {"ChannelName": name})

    def are_mates(self, one, other):
        return any(one in channel.members and other in channel.members for channel in self.channels.values())


def refusal(channel, user, password):
    if channel.name == "zkadmin":
        return "you don't have permission to join this channel"
    if channel.password and channel.password != password:
        return "invalid password"
    if user in channel.members:
        return "You are already in this channel"
    return None
