"""The system's Chromium, and the dashboard's API without it."""

import base64
import gzip
import json
import re
import shutil
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from .waiting import PATIENCE, until

DESKTOP, PHONE = {"width": 1440, "height": 860}, {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    """Gives a function that opens a page. A script error, or a request to anywhere else, fails the test."""
    faults = []
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)

        def open_at(url, size=DESKTOP):
            page = browser.new_page(viewport=size, has_touch=size == PHONE)
            page.set_default_timeout(PATIENCE * 1000)
            page.on("pageerror", faults.append)
            page.on("dialog", lambda dialog: dialog.accept())
            own = (url.split("?")[0], "data:", "blob:")
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page.goto(url)
            return page

        yield open_at
    assert not faults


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

    def post(self, route, **body):
        status, text = self.request(f"api/{route}", body)
        assert status == 200, text
        return json.loads(text)

    def state(self):
        return json.loads(self.request("api/state")[1])

    def game(self):
        return self.state()["games"][-1]
