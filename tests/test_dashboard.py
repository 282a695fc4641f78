"""The page, in Chromium, at desktop and phone size."""

import subprocess
import threading

import pytest
from playwright.sync_api import expect

from harness import OPENING, Game, distance, program, until
from harness.agent import Agent
from harness.browser import DESKTOP, PHONE, Dashboard
from stand_in import Answer, StandIn, play

MARKUP = "<img src=x onerror=alert(1)></script>"
SIZES = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
OURS_ON_MAP = """() => {
  const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
  return data.filter((r, at) => at % 4 === 0 && r === 0x55 && data[at + 1] === 0xaa && data[at + 2] === 0xff).length;
}"""


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def click_map(page, pos, elmos=4096):
    box = page.locator("#map").bounding_box()
    side = min(box["width"], box["height"])
    left, top = (box["width"] - side) / 2, (box["height"] - side) / 2
    page.click("#map", position={"x": left + pos["x"] / elmos * side, "y": top + pos["z"] / elmos * side})


@SIZES
def test_a_person_starts_watches_pauses_directs_asks_and_stops_an_agent(open_page, tmp_path, size):
    def respond(request):
        if "Your user asks you" in request.text:
            return Answer(
                f"Because raiders are cheap. {MARKUP}", [("game_command", {"commands": [{"type": "resign"}]})]
            )
        return play(request)

    server = StandIn("anthropic", respond)
    agent = Agent(tmp_path, server.environment)
    playing = agent.start("--wait-for-start", "--speed", 3)
    try:
        board = Dashboard(tmp_path / ".spring-loom")
        page = open_page(board.link, size)
        expect(page.locator("#empty")).to_have_text("The agent waits to be started.")
        assert not server.requests and not board.state()["games"]
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#feed")).to_contain_text("Voilà: new orders.")
        expect(page.locator("#tokens")).to_contain_text("tokens")
        expect(page.locator("#status")).to_have_text("Live")
        until(lambda: page.evaluate(OURS_ON_MAP), "our units on the map")

        page.get_by_role("button", name="Pause").click()
        expect(page.locator("#status")).to_have_text("Paused")
        page.fill("#words", "Why raiders?")
        page.click("#ask")
        expect(page.locator("#feed")).to_contain_text(MARKUP)
        frame, asked = board.game()["frame"], len(server.requests)
        page.fill("#words", "stop expanding, attack the north")
        page.click("#direct")
        expect(page.locator("#directive")).to_contain_text("attack the north")
        assert (board.game()["frame"], board.game()["status"], len(server.requests)) == (frame, "paused", asked)
        page.get_by_role("button", name="Resume").click()
        until(lambda: len(server.requests) > asked + 1, "the next requests")
        assert all("attack the north" in request.text for request in server.requests[asked:][:2])
        assert page.locator("#feed img").count() == 0 and fits(page)

        audience = open_page(board.watch_link, size)
        expect(audience.locator("#feed")).to_contain_text("attack the north")
        assert not audience.locator(".steer:visible").count()
        page.get_by_role("button", name="Stop", exact=True).click()
        assert "Saved at" in agent.finish(playing) and not server.violations
    finally:
        playing.kill()
        server.shutdown()


@SIZES
def test_a_person_orders_approves_saves_and_rewinds_a_plain_clients_game(open_page, launch, size):
    manager = launch("--dashboard=0")
    game = Game.start(manager.stdio.initialize(), supervision="approve")
    page = open_page(Dashboard(manager.write_dir).link, size)
    until(lambda: page.evaluate(OURS_ON_MAP), "our commander on the map")
    page.click("#checkpoint")
    expect(page.locator("#feed")).to_contain_text("Checkpoint g1-c1")
    commander, goal = game.unit("commander"), {"x": 1200, "z": 700}
    click_map(page, commander)
    expect(page.locator("#selection")).to_contain_text("1 selected: Field Commander")
    click_map(page, goal)
    expect(page.locator("#feed .person .receipts")).to_contain_text("fight")
    game.play_until(lambda: distance(game.unit("commander"), goal) < 60, within_s=60)

    game.order(*OPENING)
    page.get_by_role("button", name="Approve").click()
    game.play_until(lambda: game.units("factory"), within_s=30)
    page.get_by_role("button", name="Rewind to here").click()
    expect(page.locator("#feed .branch")).to_contain_text("Rewound to g1-c1")
    assert not game.wait(1)["squads"] and distance(game.unit("commander"), commander) < 60 and fits(page)
    with page.expect_download() as download:
        page.click("#export")
    assert download.value.suggested_filename == "g1.html"


def test_a_record_cut_short_is_scrubbed_and_shared_as_one_file(open_page, manager, start, tmp_path):
    game = start(options={"army": 30})
    game.order(*OPENING, {"type": "send_chat", "text": MARKUP})
    first = game.text("game_wait", seconds=20, until=[])
    checkpoint = game.call("game_checkpoint")["checkpoint"]
    game.order({"type": "squad", "name": "main", "units": "army"})
    game.play_until(lambda: game.events_of("enemy_destroyed"), within_s=120, step=5)
    game.wait(4)
    game.call("game_rewind", checkpoint=checkpoint)
    last = game.text("game_wait", seconds=10, until=[])
    game.wait(4)
    manager.process.kill()
    with open(game.seen["record"], "a") as record:
        record.write('{"kind":"state","se')
    shared = tmp_path / "to share/game.html"
    shared.parent.mkdir()
    subprocess.run([program("game-manager"), "replay", game.seen["record"], "--out", shared], check=True)

    for size in (DESKTOP, PHONE):
        page = open_page(shared.as_uri(), size)
        expect(page.locator("#status")).to_have_text("Replay · unfinished")
        expect(page.locator("#feed .receipts")).to_contain_text("cloakraid x1 to main")
        page.click("#next")
        expect(page.locator("#clock")).to_have_text("0:20")
        assert page.locator("details[open] pre").text_content() == first and MARKUP in page.inner_text("#feed")
        end = page.get_attribute("#scrub", "max")
        page.locator("#scrub").fill(str(int(end) - 15 * 30))
        expect(page.locator("#killed")).not_to_have_text("0 killed")
        page.locator("#scrub").fill(end)
        expect(page.locator("#feed .branch")).to_be_visible()
        expect(page.locator("#killed")).to_have_text("0 killed")
        assert page.locator("details[open] pre").text_content() == last
        assert page.evaluate(OURS_ON_MAP) and fits(page) and not page.locator(".steer:visible").count()


def test_an_agent_follows_a_persons_rewind(tmp_path):
    go_on = threading.Event()

    def respond(request):
        go_on.wait(60 if request.number == 3 else 0)
        return play(request)

    server = StandIn("openai", respond)
    agent = Agent(tmp_path, server.environment)
    playing = agent.start("--clock=lockstep", "--autosave-s=10", "--time-limit-s=90")
    board = Dashboard(tmp_path / ".spring-loom")
    until(lambda: len(server.requests) == 4, "the fourth request")
    board.post("rewind", checkpoint="g1-c1")
    go_on.set()
    assert "by the user's choice" in agent.finish(playing) and not server.violations
    assert any("rewound to checkpoint g1-c1" in request.text for request in server.requests)
    server.shutdown()
