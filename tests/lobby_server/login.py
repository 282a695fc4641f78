"""Greeting, registering, logging in and leaving."""

import re
import time
import uuid

from .users import User

MOST_FAILURES = 60
BANNED = 4
BAN_REASON = "Banned until 3/14/2031 9:30:00 AM UTC, reason: repeated flooding"


def welcome(server, connection):
    connection.send(
        "Welcome",
        Engine=server.engine,
        Game=server.game,
        UserCount=len(server.users),
        Version="1.0.0.0",
        ChallengeToken=str(uuid.uuid4()),
        ServerPubKey="bm90IGEga2V5",
        Blacklist=["madeupone"],
        Factions=[{"Name": "Amber League", "Shortcut": "Amber", "Color": "#7292D3"}],
        UserCountLimited=server.full,
    )


def register(server, connection, request):
    name, password_hash = request.get("Name", ""), request.get("PasswordHash")
    code = register_code(server, name, password_hash)
    if code == 0:
        server.create_account(name, password_hash)
    connection.send("RegisterResponse", ResultCode=code, BanReason=BAN_REASON if code == BANNED else None)


def register_code(server, name, password_hash):
    account = server.accounts.get(name.lower())
    if not re.fullmatch(r"[A-Za-z0-9_\[\]]{1,25}", name):
        return 5
    if name in server.users:
        return 1
    if not password_hash:
        return 8
    if server.failed_logins > MOST_FAILURES:
        return 9
    if not account:
        return 0
    if account.password_hash != password_hash:
        return 2
    return BANNED if account.banned else 11


def login(server, connection, request):
    name = request.get("Name", "")
    code = login_code(server, name, request.get("PasswordHash"))
    if code == 0:
        admit(server, connection, server.accounts[name.lower()], request.get("LobbyVersion"))
        return
    server.failed_logins += code in (2, 3, 11)
    connection.send("LoginResponse", BanReason=BAN_REASON if code == BANNED else None, ResultCode=code)
    if code == BANNED:
        server.later(0.5, connection.close)


def login_code(server, name, password_hash):
    account = server.accounts.get(name.lower())
    if server.failed_logins > MOST_FAILURES:
        return 6
    if server.full:
        return 9
    if not name:
        return 7
    if not account:
        return 2
    if not password_hash:
        return 11
    if account.password_hash != password_hash:
        return 3
    return BANNED if account.banned else 0


def admit(server, connection, account, lobby_version):
    if connection.user and connection.user.account is not account:
        logout(server, connection.user)
    user = server.users.setdefault(account.name, User(server, account))
    if user.connection not in (None, connection):
        user.connection.user = None
        user.connection.close()
    user.attach(connection, lobby_version)

    user.publish()
    user.send("LoginResponse", Name=user.name, ResultCode=0, SessionToken=server.new_session_token())
    for room in server.rooms.values():
        user.send("BattleAdded", Header=room.header)
    for other in server.users.values():
        if other is user or server.chat.are_mates(user, other) or (user.room and other.room is user.room):
            user.see(other)
    server.chat.replay_private(user)
    server.chat.join(user, {"ChannelName": "zk"})
    for room in list(server.rooms.values()):
        if room.game and room.game.is_alive_in(user.name):
            user.send("RejoinOption", BattleID=room.id)
            room.join(user)
    user.send("FriendList", Friends=[])
    user.send("IgnoreList", Ignores=[])
    server.matchmaker.greet(user)
    user.send("PwStatus", PlanetWarsMode=0, MinLevel=5)
    user.send("NewsList", NewsItems=[])
    user.send("LadderList", LadderItems=[])
    user.send("ForumList", ForumItems=[])
    user.send_profile()


def logout(server, user):
    del server.users[user.name]
    user.connection.user = None
    user.account.logged_out_at = time.monotonic()
    if user.room:
        user.room.leave(user)
    server.chat.leave_all(user)
    server.matchmaker.forget(user)
    for other in server.users.values():
        if user.name in other.seen:
            other.seen.remove(user.name)
            other.send("UserDisconnected", Name=user.name, Reason="connection failed")
