"""What a room needs, from a loopback stand-in for Zero-K's site."""

import io
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import until
from harness.manager import wrapper
from lobby_server import PretendGame


def packed(name, text):
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(name, text)
        return buffer.getvalue()


FILES = {
    "/engine/linux64/2026.07.04.zip": packed("spring-headless", "#!/bin/sh"),
    "/content/maps/fairyland_v1.31.sdz": packed("mapinfo.lua", "return { name = 'Fairyland 1.31' }"),
}


class Site(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body):
        self.send_response(200 if body else 404)
        self.end_headers()
        self.wfile.write(body or b"")

    def do_GET(self):
        self.answer(FILES.get(self.path))

    def do_POST(self):
        asked = self.rfile.read(int(self.headers["content-length"]))
        is_known = self.path == "/ContentService.svc" and b"<internalName>Fairyland 1.31<" in asked
        self.answer(b"<a:string>http://elsewhere.invalid/content/maps/fairyland_v1.31.sdz</a:string>" * is_known)


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_engine_and_a_map_that_only_the_site_has_are_fetched_from_it(visit, serve_lobby, site, tmp_path):
    server = serve_lobby(host=PretendGame)
    server.maps.append("Fairyland 1.31")
    downloader = tmp_path / "install/engine/linux64/1/pr-downloader"
    downloader.parent.mkdir(parents=True)
    wrapper(downloader, "exit 1")
    wrapper(downloader.with_name("spring-headless"), "exit 1")
    lobby = visit(server, f"--spring-home={tmp_path}/install", "--allow-download", f"--content-site={site}").log_in()
    lobby("open_battle", map="fairyland", engine="2026.07.04")
    until(lambda: lobby("status")["room"]["members"][0]["synced"], "both downloads")
    downloads = lobby.manager.write_dir / "downloads"
    assert os.access(downloads / "engine/linux64/2026.07.04/spring-headless", os.X_OK)
    assert [file.name for file in (downloads / "maps").iterdir()] == ["fairyland_v1.31.sdz"]
