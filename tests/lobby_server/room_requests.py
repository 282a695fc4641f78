"""What clients may ask of rooms, and when they are refused."""

from . import hosting
from .room import Room
from .wire import BadLine, Mode, required

MOST_BOTS = 50


def open_battle(user, request):
    wanted = required(request, "Header")
    if user.room:
        user.notice("You are already in a battle")
    elif wanted.get("Mode", Mode.NONE) not in list(Mode):
        user.notice("Incorrect battle type")
    elif user.account.vote_banned and not wanted.get("Password"):
        user.notice("Your rights have been restricted. You can only open passworded battles.")
    else:
        room = Room(user.server, user.name, wanted)
        room.open()
        room.join(user)


def update_battle(user, request):
    wanted, room = required(request, "Header"), user.room
    if not room:
        return
    if not room.is_founder(user):
        user.notice("You don't have permission to edit this battle")
        return
    room.header |= {key: wanted[key] for key in ("Title", "Map", "MaxPlayers") if key in wanted}
    room.password = wanted.get("Password", room.password)
    room.header |= {"Game": room.resolve_game(wanted.get("Game")), "Password": "?" if room.password else ""}
    # As sent, so the password goes to everyone.
    user.server.broadcast("BattleUpdate", Header=wanted | {"BattleID": room.id})


def join_battle(user, request):
    room = user.server.rooms.get(request.get("BattleID"))
    if not room:
        return
    if room.password and room.password != request.get("Password"):
        user.notice("Invalid password")
    elif not room.is_barred(user):
        room.join(user)


def leave_battle(user, request):
    room_id = request.get("BattleID", user.room.id) if user.room else required(request, "BattleID")
    if user.room and user.room.id == room_id:
        user.room.leave(user)


def update_status(user, request):
    if room := user.room:
        name = required(request, "Name")
        if name in room.players and (name == user.name or room.is_founder(user)):
            room.update_status(name, **request)


def update_bot(user, request):
    room = user.room
    if not room or room.game:
        return
    if room.mode not in (Mode.NONE, Mode.GAME_CHICKENS):
        user.notice("Sorry, this room type does not support bots, please use cooperative or custom")
        return
    name = required(request, "Name")
    bot = room.bots.get(name, {"AllyNumber": 0, "Owner": user.name})
    if name not in room.bots and len(room.bots) >= MOST_BOTS:
        user.notice("Maximal number of bots reached")
    elif may_edit(user, bot):
        room.bots[name] = bot | request
        room.send("UpdateBotStatus", **room.bots[name])


def remove_bot(user, request):
    room = user.room
    if not room or room.game:
        return
    name = required(request, "Name")
    if name not in room.bots:
        missing = f"The given key '{name}' was not present in the dictionary."
        raise BadLine(f"System.Collections.Generic.KeyNotFoundException: {missing}")
    if may_edit(user, room.bots[name]):
        room.remove_bot(name)


def may_edit(user, bot):
    allowed = bot["Owner"] == user.name or user.room.is_founder(user)
    if not allowed:
        user.notice(f"No permissions to edit bot {bot['Name']}")
    return allowed


def set_mod_options(user, request):
    if may_set_options(user):
        user.room.options = as_text(request)
        user.room.send("SetModOptions", Options=user.room.options)


def set_map_options(user, request):
    if may_set_options(user):
        user.room.map_options = as_text(request)
        user.room.send("SetMapOptions", Options=user.room.map_options)


def may_set_options(user):
    if user.room and not user.room.is_founder(user):
        user.notice("You don't have permissions to change options here")
    return user.room and user.room.is_founder(user)


def as_text(request):
    return {key: str(value) for key, value in request.get("Options", {}).items()}


def request_connect(user, request):
    room = user.server.rooms.get(request.get("BattleID"))
    if not (room and room.game):
        user.notice("No such running battle found")
    elif room.password and user.name not in room.game.lineup.people and room.password != request.get("Password"):
        user.notice("Invalid password")
    else:
        room.game.admit(user.name, room.script_passwords[user.name])
        hosting.invite(room, user)
