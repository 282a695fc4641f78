"""The system's Chromium, and the dashboard's API without it."""

import base64
import gzip
import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from .manager import ROOT, private_environment, program
from .waiting import PATIENCE, until

DESKTOP, LAPTOP = {"width": 1440, "height": 860}, {"width": 1280, "height": 800}
PHONE, SMALL_PHONE = {"width": 390, "height": 844}, {"width": 360, "height": 640}
SIDEWAYS = {"width": 844, "height": 390}
OURS, PROPOSED, ENEMY = "55aaff", "ff8df2", "ff6b63"
PIXELS = """([id, colour]) => {
  const canvas = document.getElementById(id);
  const { data } = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height) ?? { data: [] };
  const wanted = colour.match(/../g).map((part) => parseInt(part, 16));
  return data.filter((_, at) => at % 4 === 0 && wanted.every((part, index) => data[at + index] === part)).length;
}"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    """Gives a function that opens a page. A script error, or a request to anywhere else, fails the test."""
    faults = []
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)

        def open_at(url, size=DESKTOP):
            page = browser.new_page(viewport=size, has_touch=size["width"] < 1000)
            page.set_default_timeout(PATIENCE * 1000)
            page.on("pageerror", faults.append)
            own = (re.split("[?#]", url)[0], "data:", "blob:")
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page.goto(url)
            return page

        yield open_at
    assert not faults


def pixels(page, colour, canvas="map"):
    return page.evaluate(PIXELS, [canvas, colour])


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, name):
    """A button by its whole name. One in a dialog hides any other, as of the page's next picture."""
    page.evaluate("new Promise(requestAnimationFrame)")
    within = page.locator("dialog") if page.locator("dialog").count() else page
    within.get_by_role("button", name=name, exact=True).click()


def says(page, word, why=""):
    expect(page.locator("#status")).to_have_text(word)
    expect(page.locator("#why")).to_contain_text(why)


def confirm(page, name, answer=None):
    press(page, name)
    page.locator("dialog").get_by_role("button", name=answer or name, exact=True).click()


def approve(page):
    expect(page.locator("#yes")).to_be_visible()
    page.locator("#asks .scroll").evaluate("(box) => box.scrollBy(0, box.scrollHeight)")
    press(page, "Approve")


def on_map(page, pos, elmos=4096):
    """Where in the window a place is drawn."""
    box = page.locator("#map").bounding_box()
    side = min(box["width"], box["height"])
    left, top = box["x"] + (box["width"] - side) / 2, box["y"] + (box["height"] - side) / 2
    return left + pos["x"] / elmos * side, top + pos["z"] / elmos * side


def tap_map(page, pos):
    """Once the controls have rested. The page says that they do only in its next picture."""
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator("#share")).to_be_enabled()
    page.mouse.click(*on_map(page, pos))


def assert_accessible(page):
    """By axe's rules, in both colour schemes."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "tests/sdk/node_modules/axe-core/axe.min.js").read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("axe.run().then((run) => run.violations)")
        assert not [(rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]]


@contextmanager
def opened(folder, *flags, environment=None):
    """`game-manager open` on a folder whose games are in `write_dir`."""
    write_dir = folder / "work" if (folder / "work").exists() else folder
    (write_dir / "dashboard-link").unlink(missing_ok=True)
    command = [program("game-manager"), "open", folder, *flags]
    environment = private_environment(folder) | (environment or {})
    with subprocess.Popen(command, env=environment, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            board = Dashboard(write_dir)
            board.process = process.pid
            yield board
        finally:
            process.terminate()


def has_gone(board):
    try:
        board.state()
    except (urllib.error.URLError, ConnectionError):
        return True


def carried_by(page):
    """The record in an exported page, as text."""
    return gzip.decompress(base64.b64decode(re.search(r">(H4sI[^<]*)<", page)[1])).decode()


class Dashboard:
    def __init__(self, write_dir):
        path = Path(write_dir) / "dashboard-link"
        until(path.exists, "the dashboard")
        self.announcement = path.read_text()
        self.link, self.watch_link = re.findall(r"http\S+", self.announcement)
        self.site, self.token = self.link.split("?token=")
        self.watch_token = self.watch_link.split("?token=")[1]

    def request(self, route, body=None, token=None, **headers):
        """The status and the text. A body makes it a POST."""
        headers = {"Authorization": f"Bearer {self.token if token is None else token}"} | headers
        request = urllib.request.Request(
            self.site + route, body if body is None else json.dumps(body).encode(), headers
        )
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as error:
            answer = error
        return answer.status, answer.read().decode()

    def socket(self, token=None, **options):
        token = self.token if token is None else token
        return connect(f"{self.site.replace('http', 'ws')}ws?token={token}", proxy=None, **options)

    def post(self, route, **body):
        status, text = self.request(f"api/{route}", body)
        assert status == 200, text
        return json.loads(text)

    def state(self):
        return json.loads(self.request("api/state")[1])

    def game(self):
        return self.state()["games"][-1]
