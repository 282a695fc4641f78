"""The test lobby server, checked against samples of the real one's traffic and on the real engine."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import ROOT, until
from harness.engine import is_alive
from lobby_server import LobbyServer, Person, PretendGame, password_hash

WIRE = Path(__file__).parent / "lobby_wire"
SAMPLE_WORLD = {"engine": "2025.04.11", "game": "Zero-K v1.13.6.0", "maps": ["Fairyland 1.31", "TitanDuel 2.2"]}
NEVER = 3600
# Made up or different each time, so only their types are compared.
FREE = set(
    """AccountID ChallengeToken ServerPubKey SessionToken ScriptPassword Blacklist Time JoinTime JoinedTime RunningSince
    InGameSince Icon Level Rank NewRank EffectiveElo EffectiveMmElo NewElo LoseTime Description Maps CurrentEloWidth
    BannedSeconds SecondsRemaining LobbyVersion EffectivePwElo""".split()
)
FREE_TEXT = r"^\[\d+ [\d.:]+|\d\d:\d\d:\d\d$| \( \( 1=.*|(?<=starting in )[\d.]+|(?<=wait for )\d+"
QUILL = "[Kx]Quillfeather"
PRACTICE_ROOM = {"Title": "Practice against AI", "Mode": 0, "Map": "TitanDuel 2.2", "MaxPlayers": 2, "Password": "pw"}
DUEL_ROOM = {"Title": "Quiet duel", "Mode": 3, "Map": "titan", "Password": "pw"}
TEAMS_ROOM = {"Title": "[A] Teams, everyone welcome", "Mode": 6}


def comparable(value, key=None, is_free=False):
    is_free = is_free or key in FREE
    if isinstance(value, dict):
        return {key: comparable(item, key, is_free) for key, item in value.items()}
    if isinstance(value, list):
        items = [json.dumps(comparable(item, None, is_free), sort_keys=True) for item in value]
        return sorted(set(items) if is_free else items)
    if is_free:
        return type(value).__name__
    return type(value).__name__, re.sub(FREE_TEXT, "", value) if key == "Text" else value


def is_count_update(command, fields):
    return command == "BattleUpdate" and fields["Header"].keys() == {"BattleID", "PlayerCount", "SpectatorCount"}


class Flow:
    """Sends a sample's requests as `person`, and compares all that it receives from now on."""

    def __init__(self, name, person, start=None):
        self.person = person
        if start is None:
            person.fence()
        self.start = len(person.received) if start is None else start
        lines = (line.split(" ", 1) for line in (WIRE / f"{name}.txt").read_text().splitlines())
        self.sample = [(command, json.loads(text)) for command, text in lines]
        requests = WIRE / f"requests/{name}.txt"
        self.requests = requests.read_text().splitlines() if requests.exists() else []

    @classmethod
    def from_greeting(cls, name, server):
        return cls(name, Person(server), start=0)

    def send(self, count=None):
        for _ in range(count or len(self.requests)):
            self.person.send_line(self.requests.pop(0))
        if self.requests or self.sample[-1][0] not in ("LoginResponse", "RegisterResponse"):
            self.person.fence()
        return self

    def check(self):
        def tidy(messages):
            kept = [each for each in messages if each[0] != "CustomGameModeResponse" and not is_count_update(*each)]
            return [(command, comparable(fields)) for command, fields in kept]

        assert not self.requests
        command, _ = self.sample[-1]
        if command in ("LoginResponse", "RegisterResponse"):
            until(lambda: len(self.person.received) >= len(self.sample), "the answers")
        else:
            self.person.fence()
        assert tidy(self.person.received[self.start :]) == tidy(self.sample)


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as running:
        quiet = SAMPLE_WORLD | {"host": PretendGame, "status_every_s": NEVER, "counts_every_s": NEVER}
        yield lambda **settings: running.enter_context(LobbyServer(tmp_path, **quiet | settings))


@pytest.fixture
def server(serve):
    server = serve()
    for name in ("TestPilot", QUILL):
        server.add_account(name, "test")
    server.add_account("MossyAnvil", "test", display_name="Mossy Anvil")
    return server


@pytest.fixture
def pilot(server):
    return server.person("TestPilot")


@pytest.fixture
def mossy(server):
    return server.person("MossyAnvil")


def do(person, command, /, **fields):
    """Returns what came back."""
    person.fence()
    start = len(person.received)
    person.send(command, **fields)
    person.fence()
    return person.received[start:-1]


def say(person, text):
    return do(person, "Say", Place=1, Text=text)


def texts(messages, place):
    return " ".join(fields["Text"] for command, fields in messages if command == "Say" and fields["Place"] == place)


def commands(messages):
    return [command for command, _ in messages]


def sync(person):
    do(person, "UpdateUserBattleStatus", Name=person.name, Sync=1)


def host(person, header, *guests):
    do(person, "OpenBattle", Header=header)
    sync(person)
    for guest in guests:
        do(guest, "JoinBattle", BattleID=max(person.server.rooms), Password=header.get("Password"))
        sync(guest)


def start_practice(person):
    host(person, PRACTICE_ROOM)
    do(person, "UpdateBotStatus", Name="Enemy", AiLib="CAI", AllyNumber=1)
    say(person, "!start")


def queue(person, *queues):
    return do(person, "MatchMakerQueueRequest", Queues=queues)


def test_register(server, pilot, mossy):
    Flow.from_greeting("register", server).send().check()


def test_login_failed(server, pilot, mossy):
    Flow.from_greeting("login-failed", server).send().check()


def test_login_banned(server, pilot, mossy):
    server.add_account("Rusty_Heron", "test", banned=True)
    flow = Flow.from_greeting("login-banned", server).send()
    flow.check()
    until(lambda: flow.person.closed, "the socket to close")


def test_login_ok(server, mossy):
    server.add_room(**TEAMS_ROOM, Map="titan")
    host(mossy, DUEL_ROOM)
    do(mossy, "Say", Place=0, Target="zk", Text="anyone up for a duel?")
    do(mossy, "Say", Place=2, Target="TestPilot", Text="message left while you were away")
    flow = Flow.from_greeting("login-ok", server).send()
    flow.check()
    assert not flow.person.take("Say")["Time"].endswith("Z")


def test_refusals_then_duplicate_login(server, pilot):
    Flow("refusals", pilot).send().check()
    Flow.from_greeting("duplicate-login", server).send().check()
    until(lambda: pilot.closed, "the eviction")


def test_channel_chat(server, pilot, mossy):
    do(mossy, "JoinChannel", ChannelName="ai")
    flow = Flow("channel-chat", pilot).send(2)
    do(mossy, "Say", Place=0, Target="ai", Text="welcome")
    server.run(server.chat.relay, "ai", "fernbolt#0000", "hi from the bridge")
    quill = server.person(QUILL)
    do(quill, "JoinChannel", ChannelName="ai")
    do(quill, "LeaveChannel", ChannelName="ai")
    flow.send().check()


def test_private_message(server, pilot, mossy):
    server.person(QUILL)
    flow = Flow("private-message", pilot)
    do(mossy, "Say", Place=2, Target="TestPilot", Text="want a game?")
    flow.send()
    server.drop(QUILL)
    flow.check()


def test_battle_list(server, pilot, mossy):
    quill = server.person(QUILL)
    flow = Flow("battle-list", pilot)
    server.add_room(**TEAMS_ROOM)
    host(mossy, {"Title": "Co-op evening", "Mode": 5, "Map": "titan"}, quill)
    for text in ("!map fairy", "!title Co-op, late shift", "!maxplayers 4"):
        say(mossy, text)
    do(quill, "LeaveBattle", BattleID=2)
    say(mossy, "!password pw")
    server.run(server.matchmaker.announce)
    say(mossy, "!start")
    server.games[0].finish([0])
    do(mossy, "LeaveBattle", BattleID=2)
    flow.check()


def test_join_battle(pilot, mossy):
    host(mossy, DUEL_ROOM)
    flow = Flow("join-battle", pilot).send(3)
    say(mossy, "good luck")
    flow.send().check()


def test_host_bot_start_then_debriefing(server, pilot):
    Flow("host-bot-start", pilot).send().check()
    flow = Flow("debriefing", pilot)
    do(pilot, "ChangeUserStatus", IsInGame=False)
    server.games[0].finish([0])
    flow.check()


def test_connect_spring(server, pilot, mossy):
    start_practice(pilot)
    Flow("connect-spring", mossy).send().check()
    assert server.games[0].said == [f"/adduser MossyAnvil {mossy.take('ConnectSpring')['ScriptPassword']}"]


def test_rejoin(server, pilot):
    start_practice(pilot)
    server.drop("TestPilot")
    flow = Flow.from_greeting("rejoin", server).send()
    flow.check()
    assert flow.person.take("ConnectSpring") == pilot.take("ConnectSpring")


def test_start_poll_unsynced(server, pilot, mossy):
    server.unsynced_wait_s = 0.1
    host(mossy, DUEL_ROOM)
    do(pilot, "JoinBattle", BattleID=1, Password="pw")
    flow = Flow("start-poll-unsynced", pilot).send()
    # A periodic status, which fell into the wait.
    del flow.sample[commands(flow.sample).index("MatchMakerStatus")]
    say(mossy, "!y")
    pilot.take("ConnectSpring")
    flow.check()


def test_matchmaker_accepted_then_debriefing(server, pilot, mossy):
    server.rated_after_s = 0
    flow = Flow("matchmaker-accepted", pilot).send(1)
    queue(mossy, "1v1")
    flow.send()
    do(mossy, "AreYouReadyResponse", Ready=True)
    flow.check()
    assert "recently started a match" in texts(queue(mossy, "1v1"), 5)
    flow = Flow("matchmaker-debriefing", pilot)
    server.games[0].finish([0])
    flow.check()


def test_matchmaker_opponent_declines(pilot, mossy):
    flow = Flow("matchmaker-opponent-declines", pilot).send()
    queue(mossy, "1v1")
    do(mossy, "AreYouReadyResponse", Ready=False)
    flow.check()
    assert mossy.take("AreYouReadyResult") == {"IsBattleStarting": False, "AreYouBanned": True}


def test_matchmaker_timeout(server, pilot, mossy):
    server.ready_check_s = 1
    flow = Flow("matchmaker-timeout", pilot).send(1)
    queue(mossy, "1v1")
    do(mossy, "AreYouReadyResponse", Ready=True)
    pilot.take("AreYouReadyResult")
    # The sample names this queue only in the next status; our server does so at once.
    flow.sample[-3][1]["InstantStartQueues"] = ["1v1"]
    flow.send().check()


def test_every_sample_is_checked():
    source = Path(__file__).read_text()
    assert [path.stem for path in WIRE.glob("*.txt") if f'("{path.stem}", ' not in source] == []


def test_queue_requests(server, pilot, mossy):
    assert queue(pilot) == [] and do(pilot, "AreYouReadyResponse", Ready=True) == []
    assert queue(pilot, "1v1", "Coop")[0][1]["JoinedTime"] == queue(pilot, "1v1")[0][1]["JoinedTime"]
    assert "JoinedQueues" not in queue(pilot, "1V1")[0][1]
    queue(pilot, "1v1")
    queue(mossy, "1v1")
    assert queue(pilot)[0][1]["JoinedQueues"] == ["1v1"]
    for _ in range(2):
        assert commands(do(pilot, "AreYouReadyResponse", Ready=True)) == ["AreYouReadyUpdate"]
    server.drop("MossyAnvil")
    pilot.take("AreYouReadyResult", IsBattleStarting=False, AreYouBanned=False)
    assert "rest and wait" in texts(queue(server.person("MossyAnvil"), "1v1"), 5)


def test_status_and_counts_come_by_themselves(serve):
    pilot = serve(status_every_s=0.05, counts_every_s=0.05).person("TestPilot")
    pilot.send("OpenBattle", Header={})
    pilot.take("BattleUpdate", Header={"BattleID": 1, "PlayerCount": 1, "SpectatorCount": 0})
    for _ in range(3):
        pilot.take("MatchMakerStatus")


def test_input_is_loose_but_a_bad_line_is_echoed(server):
    person = Person(server)
    for line in ("", "Say {}", "Login", "login {}", 'Login {"PasswordHash":"secret","UserID":"me"}'):
        person.send_line(line)
        assert f"error processing line {line} : " in person.take("Say", Place=5)["Text"]
    person.send_line(f'Login {{"NAME":"testpilot","passwordhash":"{password_hash("test")}","X":1,"UserID":null}}\r')
    assert person.take("LoginResponse")["Name"] == "TestPilot"
    assert texts(do(person, "Say", place="User", target="x", text="é" * 2001), 2) == "é" * 2000


def test_too_many_failed_logins(server):
    person = Person(server)
    for code in [2] * 61 + [6]:
        person.send("Login", Name="Nobody", PasswordHash="x")
        assert person.take("LoginResponse")["ResultCode"] == code
    person.send("Register", Name="Nobody", PasswordHash="x")
    assert person.take("RegisterResponse")["ResultCode"] == 9


def test_flooding_is_dropped_in_silence(server, pilot, mossy):
    for number in range(7):
        pilot.send("Say", Place=0, Target="zk", Text=str(number))
    pilot.fence()
    host(mossy, {})
    say(mossy, "x" * 400)
    assert say(mossy, "!start") == []
    assert [said["Text"] for said in server.dropped_says] == ["6", "!start"]


def test_rooms_are_rewritten(server, pilot, mossy):
    host(pilot, {"Mode": 6, "Map": "duel titan", "Game": "zk:stable", "Engine": "1", "MaxPlayers": 99})
    host(mossy, {"Map": "Nowhere", "Game": "Other", "Engine": "1"})
    chosen = [[room.header[key] for key in ("Map", "Game", "Engine", "MaxPlayers")] for room in server.rooms.values()]
    assert chosen == [["TitanDuel 2.2", server.game, server.engine, 32], ["Nowhere", "Other", "1", 16]]
    assert mossy.take("JoinBattleSuccess")["Options"] == {"noelo": "1"}
    assert do(mossy, "SetModOptions", Options={"a": "1"}) == [("SetModOptions", {"Options": {"a": "1"}})]
    restricted = server.person("Restricted", vote_banned=True)
    assert "only open passworded" in texts(do(restricted, "OpenBattle", Header={}), 5)


def test_bots_and_statuses_have_owners(server, pilot, mossy):
    host(pilot, {}, mossy)
    for number in (0, *range(50)):
        do(pilot, "UpdateBotStatus", Name=f"Bot{number}", AiLib="CAI")
    assert len(server.rooms[1].bots) == 50
    assert "Maximal number" in texts(do(pilot, "UpdateBotStatus", Name="More"), 5)
    for command in ("UpdateBotStatus", "RemoveBot"):
        assert "No permissions" in texts(do(mossy, command, Name="Bot0"), 5)
    assert do(mossy, "UpdateUserBattleStatus", Name="TestPilot", IsSpectator=True) == []
    assert "error processing line" in texts(do(mossy, "UpdateUserBattleStatus", Sync=1), 5)
    say(pilot, "!start")
    assert do(pilot, "RemoveBot", Name="Bot0") == do(pilot, "UpdateBotStatus", Name="Bot0") == []
    do(pilot, "LeaveBattle", BattleID=1)
    assert server.rooms[1].bots == {}


def test_polls_kicks_and_exits(server, pilot, mossy):
    quill = server.person(QUILL)
    host(mossy, DUEL_ROOM, pilot, quill)
    assert "Spectators" in texts(say(quill, "!start"), 3)
    say(pilot, "!map fairy")
    assert "another poll" in texts(say(pilot, "!start"), 3)
    assert not say(mossy, "!n")[-1][1]["Success"]
    say(pilot, "!title Ours")
    assert say(mossy, "!vote 1")[-1][1]["Success"] and server.rooms[1].header["Title"] == "Ours"
    say(mossy, "!kick quill")
    assert do(quill, "JoinBattle", BattleID=1, Password="pw") == [] and QUILL not in server.rooms[1].players
    say(mossy, "!start")
    assert "outside of the game" in texts(say(pilot, "!start"), 3)
    # Play had not begun, so there is no debriefing.
    assert commands(say(mossy, "!exit")) == ["Say", "BattleUpdate"]


def test_a_second_start_during_the_wait_launches_nothing(server, pilot):
    server.unsynced_wait_s = 0.5
    do(pilot, "OpenBattle", Header={})
    for _ in range(2):
        pilot.send("Say", Place=1, Text="!start")
    pilot.take("Say", Text="Game already running")
    assert len(server.games) == 1


def test_a_deaf_server_catches_up(server, pilot):
    server.deaf = True
    pilot.send("JoinChannel", ChannelName="late")
    server.send("TestPilot", "Novel {}")
    assert "late" not in server.chat.channels and "Novel" not in commands(pilot.received)
    server.deaf = False
    pilot.take("Novel")
    pilot.take("JoinChannelResponse", ChannelName="late")
    assert server.received[-1] == ("TestPilot", "JoinChannel", {"ChannelName": "late"})


def test_a_game_on_the_real_engine(manager, tmp_path):
    manager.stdio.initialize().text("game_list")
    settings = {"force_start_s": 0, "countdown_s": 0, "exit_delay_s": 0, "host_commands": ["Hello {name}"]}
    speeds = {"minspeed": "100", "maxspeed": "100"}
    with LobbyServer(tmp_path, list(manager.write_dir.glob("content/*")), options=speeds, **settings) as server:
        idler = server.person("Idler")
        host(idler, {"Map": "duel"})
        do(idler, "UpdateBotStatus", Name="Enemy", AiLib="Sparring Hard", AllyNumber=2)
        do(idler, "UpdateBotStatus", Name="Dummy", AiLib="NullAI|0.1", AllyNumber=2)
        say(idler, "!start")
        client = idler.join_game(idler.take("ConnectSpring"))
        result = idler.take("BattleDebriefing")
        (game,) = server.games
        assert game.winners == [2] and not result["DebriefingUsers"]["Idler"]["IsInVictoryTeam"]
        assert "Name=Dummy;\nShortName=NullAI;\nVersion=0.1;\nTeam=1;\nHost=0;" in game.script
        assert "Hello Idler" in next(tmp_path.glob("Idler-*/infolog.txt")).read_text(errors="replace")
        assert game.process.poll() is not None
    assert client.poll() is not None


def test_the_engine_dies_with_a_killed_test_run(tmp_path):
    program = f"""
import os, lobby_server
person = lobby_server.LobbyServer({str(tmp_path)!r}).__enter__().person("Host")
person.send("OpenBattle", Header={{}})
person.send("UpdateUserBattleStatus", Name="Host", Sync=1)
person.send("Say", Place=1, Text="!start")
person.take("ConnectSpring")
(game,) = person.server.games
from harness import until
until(lambda: game.log, "the engine")
print(game.process.pid, flush=True)
os._exit(0)
"""
    pid = int(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "tests"))
    until(lambda: not is_alive(pid), "the engine to die")
