"""What the person has decided belongs to the game: it is the same in every tab, and outlasts every stop."""

import csv
import json
import signal
import threading

import pytest
from playwright.sync_api import expect

from harness import OPENING, Game, ToolError, distance, until
from harness.agent import Agent
from harness.browser import PROPOSED, Dashboard, approve, assert_accessible, confirm, opened, pixels, press, says
from harness.manager import run
from stand_in import Answer, play
from stand_in.answers import order, sleep


def move(x, units="commander"):
    return {"type": "move", "units": units, "x": x, "z": 900}


def carried_out(record):
    return [entry for entry in record if entry["kind"] == "order" and entry["receipt"]["ok"]]


def test_a_game_begins_under_approval_and_stays_so_for_another_player_who_gets_its_own_name(open_page, serve, tmp_path):
    server, _ = serve(play)
    (tmp_path / "matches").mkdir()
    with opened(tmp_path, environment=server.environment) as board:
        page = open_page(board.link)
        press(page, "New game")
        page.get_by_label("Opponent").select_option("NullAI")
        page.get_by_label("Who plays").select_option("model")
        page.get_by_label("Who commands").select_option("approve")
        page.get_by_label("Clock").select_option("lockstep 1")
        page.get_by_role("textbox", name="Model").fill("stand-in")
        expect(page.get_by_role("button", name="Start")).to_be_enabled()
        page.keyboard.press("Enter")
        approve(page)
        expect(page.locator("#asks")).to_contain_text("produce")
        confirm(page, "Stop")
        says(page, "Saved")

        press(page, "Go on")
        press(page, "Go on")
        expect(page.locator("#asks h2")).to_contain_text("1 more after this")
        expect(page.locator("#supervision")).to_have_value("approve")
        page.fill("#reason", "not now")
        expect(page.locator("#no")).to_be_enabled()
        page.press("#reason", "Enter")
        expect(page.locator("#asks")).to_contain_text("delegate")
        press(page, "Decline")
        until(lambda: [batch["id"] for batch in board.game()["approvals"]] == [4], "the rules to ask again")
        approve(page)
        says(page, "Over · Win", "Played by stand-in, then scripted")
        assert "rewound" not in page.inner_text("#why")
        expect(page.locator("#title")).to_contain_text("stand-in, then scripted against NullAI")
        while labels := page.locator("#earlier").all_inner_texts():
            page.click("#earlier")
            expect(page.get_by_text(labels[0])).to_have_count(0)
        cards = page.locator("#feed .decision > small").all_inner_texts()
        assert "stand-in" in cards[0] and "scripted" in cards[-1] and page.locator("#feed .result").count() == 1
    record = [json.loads(line) for line in (tmp_path / "matches/g1/record.jsonl").read_text().splitlines()]
    assert [entry["command"]["type"] for entry in carried_out(record)] == ["job", "delegate"]
    assert "stand-in, then scripted against" in run("games", tmp_path)
    Agent(tmp_path).run("export", "matches/g1", "--out", "data set")
    decisions = list(csv.DictReader((tmp_path / "data set/decisions.csv").open()))
    assert {(row["player"], row["model"]) for row in decisions} == {("stand-in",) * 2, ("scripted",) * 2}
    chats = [json.loads(line)["metadata"] for line in (tmp_path / "data set/chats/game.jsonl").open()]
    assert [chat["model"] for chat in chats] == ["stand-in", "scripted"] and len(chats[0]["played_by"]) == 2


def test_no_order_of_a_long_answer_slips_through_a_stop(serve, tmp_path):
    _, agent = serve(lambda request: Answer("", [order(move(100 + request.number + call)) for call in range(15)]))
    playing = agent.start("--supervision=advise")
    board = Dashboard(tmp_path / ".spring-loom")
    until(lambda: board.state()["games"] and board.game()["advice"], "advice")
    board.post("agent/stop")
    assert "Saved at" in agent.finish(playing) and not carried_out(agent.record())


def test_an_interrupted_game_is_saved_though_supervised_and_goes_on_only_with_a_dashboard(launch, tmp_path):
    agent = Agent(tmp_path, {"WRITE_DIR": "w"})
    playing = agent.start("--provider=scripted", "--supervision=approve")
    board = Dashboard(tmp_path / "w")
    until(lambda: board.state()["games"] and board.game()["approvals"], "the proposal")
    playing.send_signal(signal.SIGINT)
    agent.finish(playing, code=130)
    with pytest.raises(ToolError, match="goes on only with a dashboard"):
        launch().stdio.initialize().text("game_rewind")
    seen = launch("--dashboard=0").stdio.initialize().json("game_rewind")
    assert seen["supervision"] == "approve" and len(Dashboard(tmp_path / "w").game()["approvals"]) == 1


def test_what_is_chosen_for_the_next_game_reaches_it_through_another_manager(open_page, launch):
    first = launch("--dashboard=0")
    page = open_page(Dashboard(first.write_dir).link)
    page.select_option("#supervision", "approve")
    until(lambda: Dashboard(first.write_dir).state()["supervision"], "the choice")
    page.fill("#words", "expand first")
    press(page, "Direct")
    expect(page.locator("#directive")).to_contain_text("For the next game: expand first")
    first.close()
    assert Game.start(launch().stdio.initialize()).seen["supervision"] == "none"
    client = launch("--dashboard=0").stdio.initialize()
    chosen, next_one = Game.start(client).seen, Game.start(client).seen
    assert (chosen["directive"], chosen["supervision"]) == ("expand first", "approve")
    assert not next_one.get("directive") and next_one["supervision"] == "none"


def test_a_choice_made_while_the_manager_is_away_does_not_act_when_it_returns(open_page, watched):
    watched.start(supervision="approve")
    page = open_page(watched.board.link)
    with page.expect_request("**/api/checkpoint*") as sent:
        press(page, "Checkpoint")
    assert "x-not-after" in sent.value.headers
    expect(page.locator("#checkpoints")).to_be_visible()
    watched.process.send_signal(signal.SIGSTOP)
    page.select_option("#supervision", "none")
    says(page, "Connection lost")
    expect(page.locator("#supervision")).to_be_disabled()
    watched.process.send_signal(signal.SIGCONT)
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    expect(page.locator("#supervision")).to_have_value("approve")
    assert watched.board.game()["supervision"] == "approve"


def test_advice_is_checked_drawn_and_answered_once_for_every_tab(open_page, watched):
    game = watched.start(supervision="advise", clock="lockstep")
    pages = [open_page(watched.board.link) for _ in range(2)]
    assert "matches none of your units" in game.refusal(move(500, "army"))
    game.receipts(move(1001), {"type": "resign"})
    for x in (1002, 1002, 1003, 1004):
        game.receipts(move(x))
    for page in pages:
        expect(page.locator("#asks h2")).to_have_text("Advice of 0:003 more after this")
        expect(page.locator("#asks li").first).to_contain_text("move to B2")
        until(lambda page=page: pixels(page, PROPOSED), "the advice on the map")
    assert_accessible(pages[0])
    pages[0].get_by_role("button", name="Do it").first.click()
    pages[1].reload()
    expect(pages[1].locator("#asks").get_by_role("button", name="Done")).to_be_disabled()
    assert "waits no longer" in watched.board.request("api/approval", {"id": 1, "order": 0, "approve": True})[1]
    press(pages[1], "Do it")
    expect(pages[1].locator("dialog")).to_contain_text("Really resign?")
    press(pages[1], "Cancel")
    press(pages[1], "Dismiss")
    expect(pages[0].locator("#asks")).to_contain_text("x 1002")
    press(pages[0], "Newest")
    expect(pages[1].locator("#asks")).to_contain_text("x 1004")
    assert [entry["command"] for entry in carried_out(game.record())] == [move(1001)]


def test_the_oldest_advice_lapses(watched):
    game = watched.start(supervision="advise", clock="lockstep")
    for x in range(1000, 1010):
        game.receipts(move(x))
    assert [batch["commands"][0]["x"] for batch in watched.board.game()["advice"]] == list(range(1002, 1010))


def test_a_proposal_says_what_it_would_do_now(open_page, watched):
    game = watched.start(supervision="approve", clock="realtime", speed=10)
    game.order(*OPENING)
    game.order({"type": "fight", "units": "army", "x": 2000, "z": 2000})
    first, second = watched.board.game()["approvals"]
    assert not second["foreseen"][0]["receipt"]["ok"]
    watched.board.post("approval", id=first["id"], approve=True)
    expect(open_page(watched.board.link).locator("#asks b")).to_contain_text("fight to")


def test_a_no_wakes_a_player_that_sleeps_on_other_events(watched):
    game = watched.start(supervision="approve")
    game.order(move(1001))
    waiting = game.client.begin_tool("game_wait", seconds=600, until=["message"])
    until(lambda: watched.board.game()["attendance"] == "waiting", "the wait")
    watched.board.post("approval", id=1, approve=False, reason="too far")
    report = game.client.finish_tool(waiting)
    assert "at 0:00" in report and "too far" in report


def test_an_answer_comes_after_its_question_which_says_that_it_waits(open_page, serve, tmp_path):
    may_answer = threading.Event()

    def respond(request):
        if "Your user asks you" not in request.text:
            return Answer("Asleep.", [order(move(600)), sleep(600)])
        may_answer.wait(120)
        return Answer("Because it is quiet.")

    _, agent = serve(respond)
    playing = agent.start("--speed=5")
    board = Dashboard(tmp_path / ".spring-loom")
    page = open_page(board.link)
    until(lambda: board.state()["games"] and board.game()["frame"] > 300, "the game to move on")
    page.fill("#words", "Why so still?")
    press(page, "Discuss")
    expect(page.locator("#feed > li").last).to_contain_text("Why so still?Waiting for the answer")
    may_answer.set()
    expect(page.locator("#feed > li").last).to_contain_text("Because it is quiet.")
    expect(page.locator(".unanswered")).to_have_count(0)
    board.post("agent/stop")
    agent.finish(playing)


def test_an_order_given_during_a_pause_is_in_the_checkpoint(watched):
    game, goal = watched.start(clock="realtime", speed=4), move(1200)
    watched.board.post("agent/pause")
    watched.board.post("order", commands=[goal])
    watched.board.post("checkpoint")
    watched.board.post("agent/resume")
    watched.board.post("rewind")
    game.play_until(lambda: not watched.board.game()["reserved"], within_s=60)
    assert distance(game.unit("commander"), goal) < 100


def test_a_hand_order_that_fails_says_so_and_hand_back_ends_a_patrol(open_page, watched):
    game = watched.start(map="Practice Coast", options={"army": 1})
    raider, sea = game.unit("cloakraid")["id"], {"x": 2048, "z": 2048}
    page = open_page(watched.board.link)
    watched.board.post("order", commands=[{"type": "move", "units": [raider], **sea}])
    expect(page.locator("#feed .warned")).to_contain_text("the terrain blocks every path")
    game.play_until(lambda: game.events_of("command_error"), within_s=120, step=5)
    expect(page.locator("#feed .person .refused")).to_contain_text("could not get to")

    watched.board.post("order", commands=[move(600, [raider]) | {"type": "patrol"}])
    game.wait(5)
    press(page, "Hand back")
    until(lambda: not watched.board.game()["reserved"], "the units")
    game.wait(3)
    before = game.unit("cloakraid")
    game.wait(5)
    assert distance(game.unit("cloakraid"), before) < 5


def test_a_client_that_takes_a_game_over_is_named_from_its_first_order(manager):
    client = manager.connect().initialize("first")
    Game.start(client).wait(10)
    stranger = manager.connect().initialize("stranger")
    assert Game.join(stranger, "g1").refusal(move(500, "army"))
    stranger.close()
    client.close()
    game = Game.join(manager.participant("second"), "g1")
    game.wait(1)
    game.order({"type": "resign"})
    assert [stretch["player"] for stretch in game.finish()["played_by"]] == ["first", "second"]


def test_a_resumed_game_bears_the_name_of_each_provider(tmp_path):
    agent = Agent(tmp_path)
    playing = agent.start("--provider=idle", "--clock=realtime", "--speed=50", "--time-limit-s=900")
    board = Dashboard(tmp_path / ".spring-loom")
    until(lambda: board.state()["games"] and board.game()["frame"] > 30, "the game")
    board.post("agent/stop")
    agent.finish(playing)
    said = agent.run("play", "--resume", "--provider=scripted")
    assert "From 0:00: idle" in said and ": scripted" in said and "rewound" not in said


def test_a_player_that_cannot_play_leaves_every_game_as_it_is(watched):
    watched.start().call("game_stop", save=True)
    for provider, why in [("groq", "GROQ_API_KEY is not set"), ("antropic", "anthropic")]:
        player = {"type": "agent", "provider": provider}
        assert why in watched.board.request("api/go-on", {"game": "g1", "player": player})[1]
        assert why in watched.board.request("api/start", {"settings": {}, "player": player})[1]
    [listed] = json.loads(watched.board.request("api/games")[1])
    assert listed["result"]["saved"] == "g1-c1"


def test_a_choice_for_the_next_game_reaches_one_that_goes_on_and_never_ends_its_supervision(watched):
    board = watched.board
    watched.start(supervision="approve")
    board.post("agent/stop")
    until(lambda: board.game()["result"], "the end")
    board.post("supervision", supervision="none")
    board.post("directive", content="hold")
    board.post("go-on", game="g1", player={"type": "client"})
    until(lambda: board.game()["status"] == "running", "the game")
    assert (board.game()["supervision"], board.game()["directive"]) == ("approve", "hold")
    seen = watched.start(supervision="approve").seen
    assert seen["supervision"] == "approve" and not seen.get("directive")


def test_a_game_can_be_put_under_supervision_as_it_is_resumed(tmp_path):
    agent = Agent(tmp_path)
    for flags in (
        ["--provider=idle", "--clock=realtime"],
        ["--resume", "--provider=scripted", "--supervision=approve"],
    ):
        (tmp_path / ".spring-loom/dashboard-link").unlink(missing_ok=True)
        playing, board = agent.start("play", *flags), Dashboard(tmp_path / ".spring-loom")
        wanted = "approvals" if "--resume" in flags else "frame"
        until(lambda board=board, wanted=wanted: any(game[wanted] for game in board.state()["games"]), wanted)
        until(lambda board=board: board.game()["status"] == "running", "the game")
        board.post("agent/stop")
        agent.finish(playing)
    assert not carried_out(agent.record())


def test_an_allys_seat_is_no_way_round_the_supervision(watched):
    ally = Game.join(watched.start(supervision="approve", setup={"allies": ["Seat"]}).client, "g1b")
    assert "only they may give this game up" in ally.refusal({"type": "resign"})
    with pytest.raises(ToolError, match="only they may end"):
        ally.call("game_stop")


def test_units_go_back_to_a_player_that_takes_over_from_the_person(watched):
    game = watched.start(supervision="advise", clock="lockstep")
    watched.board.post("order", commands=[{"type": "job", "units": "commander", "jobs": ["expand"]}])
    watched.board.post("agent/stop")
    game.finish()
    watched.board.post("go-on", game="g1", player={"type": "client"}, supervision="none")
    until(lambda: watched.board.game()["status"] == "running", "the game")
    game.observe()
    game.order(move(500))


def test_a_warm_game_has_the_same_players_as_a_cold_one(launch):
    manager = launch("--dashboard=0", "--keep-warm")
    client, board = manager.stdio.initialize(), Dashboard(manager.write_dir)
    for _ in range(2):
        game = Game.start(client, supervision="advise", clock="lockstep")
        game.wait(60)
        board.post("order", commands=[{"type": "resign"}])
        assert game.finish()["played_by"] == [{"from": 0, "player": "a person advised by test"}]


def test_a_plan_is_approved_whole_and_one_from_before_the_supervision_asks_at_its_moment(open_page, watched):
    game = watched.start(clock="lockstep")
    game.order(move(1001) | {"when": {"time": 20}})
    page = open_page(watched.board.link)
    expect(page.locator("#plans")).to_contain_text("0:20")
    page.select_option("#supervision", "approve")
    until(lambda: watched.board.game()["supervision"] == "approve", "the supervision")
    assert game.receipts(move(1002) | {"when": {"time": 5}})[0]["pending"]
    approve(page)
    until(lambda: len(game.observe()["plans"]) == 2, "the second plan")
    game.wait(7)
    assert not watched.board.game()["approvals"] and carried_out(game.record())[-1]["command"]["x"] == 1002
    game.client.begin_tool("game_wait", game=game.id, seconds=15, until=[])
    expect(page.locator("#asks")).to_contain_text("x 1001")
    assert carried_out(game.record())[-1]["command"]["x"] == 1002
