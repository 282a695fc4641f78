"""The `!` commands of a room. Each checks its words, then gives a poll topic and the action to take."""

from . import hosting
from .poll import NO, YES, Poll
from .room import best_name
from .wire import Place, Sync, message


class Refused(Exception):
    pass


def hear(room, user, text):
    if text.startswith("!"):
        try:
            run(room, user, text[1:])
        except Refused as refusal:
            room.tell(user, str(refusal))


def run(room, user, text, must_poll=False):
    word, _, words = text.strip().partition(" ")
    word, words = word.lower(), words.strip()
    if word == "poll":
        run(room, user, words.removeprefix("!"), must_poll=True)
    elif word in ("y", "n", "vote"):
        vote(room, user, {"y": str(YES), "n": str(NO)}.get(word, words))
    elif word in COMMANDS:
        check_moment(room, word)
        if not room.is_founder(user):
            check_voice(room, user)
        if (room.permanent or room.queue) and word in SETTINGS:
            raise Refused("This command can only be used by moderators in this room")
        is_direct = not must_poll and (room.is_founder(user) or room.playing() == [user.name])
        if room.poll and not is_direct:
            raise Refused(f"Please wait, another poll already in progress: {room.poll.topic}")
        topic, action = COMMANDS[word](room, user, words)
        if is_direct:
            action()
        else:
            Poll(room, topic, action, is_start=word == "start").open(user)


def check_moment(room, word):
    if room.game and word in OUTSIDE_GAME:
        raise Refused("This command can only be used outside of the game")
    if not room.game and word in IN_GAME:
        raise Refused("This command can only be used while the game is running")


def check_voice(room, user):
    if user.name not in room.playing():
        raise Refused("Spectators can't use this command")
    if user.away_since:
        raise Refused("You can't use this command while you are away")


def vote(room, user, choice):
    if not room.poll:
        raise Refused("There is no poll going on, start some first")
    check_voice(room, user)
    if choice not in (str(YES), str(NO)):
        raise Refused("There is no such option")
    room.poll.vote(user, int(choice))


def start(room, user, _):
    for name in unsynced(room):
        ring = message(Place.USER, user.name, f"{user.name} wants your attention", name, emote=True, ring=True)
        room.server.chat.whisper(ring)
    return "Start the game?", lambda: count_down(room)


def unsynced(room):
    return [name for name in room.playing() if room.players[name]["Sync"] != Sync.SYNCED]


def away(room):
    return [name for name in room.playing() if room.server.users[name].away_since]


def count_down(room):
    if late := ", ".join(unsynced(room)):
        advice = "please click Rejoin ASAP because you're playing"
        room.say(f"The following users are still downloading the map, {advice}: {late}")
    if absent := ", ".join(away(room)):
        room.say(f"The following users are away and will be made spectators: {absent}")
    if late or absent:
        room.say(f"Game starting in {room.server.unsynced_wait_s:g} seconds...")
        room.server.later(room.server.unsynced_wait_s, start_now, room)
    else:
        start_now(room)


def start_now(room):
    if room.id in room.server.rooms:
        room.say("forcing AFK to spectator")
        for name in away(room):
            room.update_status(name, IsSpectator=True)
        hosting.start(room)


def change_map(room, _, words):
    maps = room.server.maps
    name = best_name(words, maps) if words else next((name for name in maps if name != room.header["Map"]), maps[0])
    if not name:
        raise Refused("Cannot find such a map.")
    return setting(room, "Map", name)


def change_game(room, _, words):
    if room.resolve_game(words) != room.server.game:
        raise Refused("Cannot find such game.")
    return setting(room, "Game", room.server.game)


def change_title(room, _, words):
    if not words:
        raise Refused("Please specify a title")
    return setting(room, "Title", words[:200])


def change_size(room, _, words):
    if not words.isdecimal():
        raise Refused("Please specify a number")
    return setting(room, "MaxPlayers", room.allowed_size(int(words)))


def setting(room, field, value):
    def action():
        room.change(**{field: value})
        room.say(f"{field} changed to {value}")

    return f"Change {field.lower()} to {value}?", action


def change_password(room, _, words):
    def action():
        room.password, room.header["Password"] = words, "?" if words else ""
        room.announce()

    return "Change the password?", action


def kick(room, _, words):
    target = member(room, words)
    return f"Kick {target.name}?", lambda: target.room is room and room.kick(target)


def spectate(room, _, words):
    target = member(room, words)
    return f"Spectate {target.name}?", lambda: target.room is room and room.update_status(target.name, IsSpectator=True)


def member(room, words):
    name = words and best_name(words, list(room.players))
    if not name:
        raise Refused("Cannot find such a player")
    return room.server.users[name]


def exit_game(room, *_):
    return "Exit the game?", room.game.stop


def force(room, *_):
    game = room.game
    return "Force the game to start?", lambda: game.say("/forcestart")


SETTINGS = {"game": change_game, "title": change_title, "maxplayers": change_size, "password": change_password}
OUTSIDE_GAME = SETTINGS | {"start": start, "map": change_map, "spec": spectate}
IN_GAME = {"exit": exit_game, "force": force}
COMMANDS = OUTSIDE_GAME | IN_GAME | {"kick": kick}
