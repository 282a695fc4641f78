"""Lines to messages and back."""

import base64
import hashlib
import json
from datetime import UTC, datetime, timedelta, timezone
from enum import IntEnum

Place = IntEnum("Place", "CHANNEL BATTLE USER BATTLE_PRIVATE GAME MESSAGE_BOX", start=0)
Sync = IntEnum("Sync", "UNKNOWN SYNCED UNSYNCED", start=0)
Mode = IntEnum("Mode", {"NONE": 0, "PLANETWARS": 2, "GAME_1V1": 3, "GAME_FFA": 4, "GAME_CHICKENS": 5, "TEAMS": 6})

CREDENTIALS = {"Name": str, "PasswordHash": str, "UserID": int, "InstallID": str}
HEADER = {
    "BattleID": int,
    "Title": str,
    "Mode": Mode,
    "Map": str,
    "Game": str,
    "Engine": str,
    "MaxPlayers": int,
    "Password": str,
}
REQUESTS = {
    "Login": CREDENTIALS | {"ClientType": int, "LobbyVersion": str},
    "Register": CREDENTIALS | {"Email": str},
    "GetCustomGameMode": {"ShortName": str},
    "ChangeUserStatus": {"IsAfk": bool, "IsInGame": bool},
    "Say": {"Place": Place, "Target": str, "Text": str, "IsEmote": bool},
    "JoinChannel": {"ChannelName": str, "Password": str},
    "LeaveChannel": {"ChannelName": str},
    "OpenBattle": {"Header": HEADER},
    "BattleUpdate": {"Header": HEADER},
    "JoinBattle": {"BattleID": int, "Password": str},
    "LeaveBattle": {"BattleID": int},
    "UpdateUserBattleStatus": {"Name": str, "AllyNumber": int, "IsSpectator": bool, "Sync": Sync},
    "UpdateBotStatus": {"Name": str, "AiLib": str, "AllyNumber": int},
    "RemoveBot": {"Name": str},
    "SetModOptions": {"Options": dict},
    "SetMapOptions": {"Options": dict},
    "RequestConnectSpring": {"BattleID": int, "Password": str},
    "MatchMakerQueueRequest": {"Queues": list},
    "AreYouReadyResponse": {"Ready": bool},
}


class BadLine(Exception):
    """The real server throws here, and tells the client so."""


def encode(command, fields):
    return f"{command} {json.dumps(without_nulls(fields), ensure_ascii=False, separators=(',', ':'))}"


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def split(line):
    command, _, text = line.partition(" ")
    try:
        fields = json.loads(text)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise BadLine(f"System.Exception: Invalid json data {line}")
    return command, fields


def understand(command, fields):
    """The known fields under their proper names, without nulls."""
    if command not in REQUESTS:
        raise BadLine(f"System.Exception: Invalid json type PlasmaShared.CommandJsonSerializer : {command}")
    return convert(fields, REQUESTS[command])


def convert(value, kind):
    if isinstance(kind, dict):
        given = {key.lower(): item for key, item in convert(value, dict).items() if item is not None}
        return {key: convert(given[key.lower()], inner) for key, inner in kind.items() if key.lower() in given}
    if issubclass(kind, IntEnum):
        names = {member.name.replace("_", ""): member.value for member in kind}
        return convert(names.get(value.upper(), value) if isinstance(value, str) else value, int)
    if type(value) is not kind:
        raise BadLine(f"Newtonsoft.Json.JsonSerializationException: Error converting value {json.dumps(value)}")
    return value


def required(request, field):
    if field not in request:
        raise BadLine("System.InvalidOperationException: Nullable object must have a value.")
    return request[field]


def message(place, speaker, text, target=None, emote=False, ring=False):
    fields = {"IsEmote": emote, "Place": place, "Ring": ring, "Target": target, "Text": text}
    return fields | {"Time": utc_now(), "User": speaker}


def password_hash(password):
    return base64.b64encode(hashlib.md5(password.encode()).digest()).decode()


def utc_now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f7Z")


def local_now():
    return datetime.now(timezone(timedelta(hours=1))).isoformat()


def as_stored(time):
    """The database keeps milliseconds and no zone."""
    return time[:23]
