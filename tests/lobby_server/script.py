"""Who plays on which side, and the start scripts that say so."""

from dataclasses import dataclass

from .wire import Mode

# Every install has it, unlike the AI that the real server adds.
FILLER_BOT = {"Name": "Bot1", "AiLib": "NullAI"}


@dataclass
class Lineup:
    people: dict  # name -> script password, in the order of the engine's player numbers
    allies: dict  # name -> ally team, for the people who play
    bots: list


def draw_lineup(room):
    # Backwards, so that whoever came first cannot count on ally team 0.
    names, bots = room.playing()[::-1], list(room.bots.values())
    if room.mode == Mode.NONE:
        allies = {name: room.players[name]["AllyNumber"] for name in names}
    elif room.mode == Mode.GAME_CHICKENS:
        allies = dict.fromkeys(names, 0)
        bots = [bot | {"AllyNumber": 1} for bot in bots or [FILLER_BOT | {"Owner": next(iter(room.players))}]]
    else:
        allies = {name: seat if room.mode == Mode.GAME_FFA else seat % 2 for seat, name in enumerate(names)}
    return Lineup({name: room.script_passwords[name] for name in room.players}, allies, bots)


def section(name, fields, inner=""):
    """Escapes nothing, like the real server."""
    lines = "".join(f"{key}={value};\n" for key, value in fields.items() if value is not None)
    return f"[{name}]\n{{\n{lines}{inner}}}\n"


def host_script(room, lineup, port, autohost_port):
    numbers = {name: number for number, name in enumerate(lineup.people)}
    teams, parts = [], []

    def new_team(leader, ally):
        teams.append({"TeamLeader": numbers[leader], "AllyTeam": ally, "Handicap": 0})
        return len(teams) - 1

    for name, password in lineup.people.items():
        team = new_team(name, lineup.allies[name]) if name in lineup.allies else None
        fields = {"Name": name, "Spectator": int(team is None), "Team": team, "Password": password}
        parts.append(section(f"PLAYER{numbers[name]}", fields))
    # Backwards, so that a client cannot guess its bot's team.
    for number, bot in enumerate(reversed(lineup.bots)):
        short_name, _, version = bot.get("AiLib", "").partition("|")
        fields = {"Name": bot["Name"], "ShortName": short_name, "Version": version or None}
        fields |= {"Team": new_team(bot["Owner"], bot["AllyNumber"]), "Host": numbers[bot["Owner"]], "IsFromDemo": 0}
        parts.append(section(f"AI{number}", fields, section("OPTIONS", {})))
    parts += [section(f"TEAM{number}", team) for number, team in enumerate(teams)]
    # The engine closes gaps in the numbers, which would change the winner's.
    last_ally = max((team["AllyTeam"] for team in teams), default=0)
    parts += [section(f"ALLYTEAM{ally}", {"NumAllies": 0}) for ally in range(min(last_ally, 15) + 1)]
    options = {key.lower(): value for key, value in (*room.options.items(), *room.server.options.items())}
    parts += [section("MODOPTIONS", options), section("MAPOPTIONS", room.map_options)]
    game = {
        "MapName": room.header["Map"],
        "GameType": room.header["Game"],
        "StartPosType": 2,
        "GameStartDelay": room.server.countdown_s,
        # Any hash spares the dedicated server from having the archives.
        "MapHash": 1,
        "ModHash": 1,
        "IsHost": 1,
        "HostIP": "127.0.0.1",
        "HostPort": port,
        "AutohostIP": "127.0.0.1",
        "AutohostPort": autohost_port,
    }
    return section("GAME", game, "".join(parts))


def client_script(name, connect):
    fields = {"HostIP": connect["Ip"], "HostPort": connect["Port"], "IsHost": 0}
    return section("GAME", fields | {"MyPlayerName": name, "MyPasswd": connect["ScriptPassword"]})
