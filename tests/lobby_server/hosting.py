"""What a room says and does when its game starts and ends."""

from .script import draw_lineup
from .users import ELO, RANK
from .wire import Mode, utc_now

FIRST_RESULT_ID = 2100401
ELO_STAKE = 11.25


def start(room):
    server = room.server
    if room.game:
        room.say("Game already running")
        return
    if room.mode not in (Mode.NONE, Mode.GAME_CHICKENS):
        if len(room.playing()) < 2:
            room.say("Sorry this room type needs more human players, open cooperative battle to fight against bots.")
            return
        room.say(f"{len(room.playing())} players balanced {'Party' if room.queue else 'ClanWise'} to 2 teams")
    room.game = server.host(room, draw_lineup(room), end)
    server.games.append(room.game)
    for member in room.members():
        invite(room, member)
    room.header |= {"IsRunning": True, "RunningSince": utc_now()}
    room.announce()
    server.matchmaker.withdraw(room.playing())


def invite(room, user):
    user.send(
        "ConnectSpring",
        **{key: room.header[key] for key in ("Engine", "Game", "Map", "Mode", "Title")},
        Ip="127.0.0.1",
        Port=room.game.port,
        ScriptPassword=room.script_passwords[user.name],
        IsSpectator=user.name not in room.game.lineup.allies,
    )


def end(game):
    room, server = game.room, game.server
    if room.game is not game:
        return
    room.game = None
    room.header["IsRunning"] = False
    del room.header["RunningSince"]
    for process in game.idle_clients:
        process.kill()
    if not game.has_begun:
        reopen(room)
        return

    is_rated = bool(game.winners) and not game.lineup.bots and game.age() >= server.rated_after_s
    result = debriefing(game, is_rated)
    players = [server.users[name] for name in game.lineup.allies if name in server.users]
    audience = dict.fromkeys(players + room.members())

    def debrief():
        for user in audience:
            user.send("BattleDebriefing", **result)

    if not is_rated:
        for user in players:
            user.send_profile()
    room.say(f"BATTLE DETAILS AND REPLAY ----> {result['Url']} <-----")
    if not is_rated:
        debrief()
    reopen(room)
    if room.queue:
        for user in reversed(players):
            server.chat.join(user, {"ChannelName": result["ChatChannel"]})
    if is_rated:
        debrief()


def reopen(room):
    if room.queue:
        room.remove()
    else:
        room.announce()
        room.remove_if_deserted()


def debriefing(game, is_rated):
    number = FIRST_RESULT_ID + game.server.games.index(game)
    return {
        "DebriefingUsers": {name: outcome(game, name, is_rated) for name in game.lineup.allies},
        "ChatChannel": f"debriefing_{number}" if game.room.queue else None,
        "Message": None if game.winners else "The game was aborted, so it does not count.",
        "ServerBattleID": number,
        "Url": f"https://lobby.example/Battles/Detail/{number}",
        "RatingCategory": "Unrated" if not is_rated else "MatchMaking" if game.room.queue else "Casual",
    }


def outcome(game, name, is_rated):
    ally = game.lineup.allies[name]
    has_won = ally in (game.winners or [])
    change = (ELO_STAKE if has_won else -ELO_STAKE) if is_rated else 0.0
    ratings = {"NewElo": ELO + change, "NextRankElo": 1620.5, "PrevRankElo": 1410.75}
    return {
        "AllyNumber": ally,
        "Awards": [{"Description": "Complete Annihilation, Damaged value: 18450", "Key": "pwn"}] if has_won else [],
        "EloChange": change,
        "IsInVictoryTeam": has_won,
        **dict.fromkeys(("IsLevelUp", "IsRankup", "IsRankdown"), False),
        **(ratings if is_rated else dict.fromkeys(ratings, -1.0)),
        "NewRank": RANK,
        "LoseTime": int(game.age()) if game.winners and not has_won else -1,
        "XpChange": 62 if has_won else 21,
        "NewXp": 4262,
        "NextLevelXp": 4420,
        "PrevLevelXp": 3840,
        "AccountID": game.server.accounts[name.lower()].id,
    }
