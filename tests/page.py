"""Uses a review's page in Chromium, on a desktop and on a phone: page.py PROGRAM"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

MARKUP = "</title></script><img src=x onerror=document.title=1><b>&amp;'"
NAME = MARKUP + "W" * 60
# Red gives a cannon away, black a chariot, and then the record goes wrong.
RECORD = f"""[Red "{NAME}"] [Black "胡荣华"] [Event "{MARKUP}"]
1. h2e2 {{{MARKUP}}} h9g7 2. h0g2 i9h9 3. e2e6 g7e6 4. i0h0 b9c7 5. b0c2 h7h1 6. h0h1 h9h4
7. h1h4 a9b9 8. a0a5 1-0"""
PLIES = 14
FLAGS = """--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync
--disable-background-networking --disable-component-update --disable-dev-shm-usage""".split()
# The pieces as they are drawn: each one's square by its place on the screen, and its letter.
DRAWN = """
const box = document.querySelector('#board rect').getBoundingClientRect(), step = box.width / 10;
return [...document.querySelectorAll('.pieces circle')].flatMap(disc => {
  const at = disc.getBoundingClientRect();
  const file = Math.round((at.x + at.width / 2 - box.x) / step) - 1;
  const rank = Math.round(4.5 - (at.y + at.height / 2 - box.y - box.height / 2) / step);
  return at.width ? ['abcdefghi'[file] + rank + disc.parentNode.dataset.letter] : [];
}).sort()"""


class Browser:
    """Just enough of WebDriver."""

    def __init__(self, port):
        self.address = f"http://127.0.0.1:{port}/session"
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        wanted = {"goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "ALL"}}
        self.address += "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def call(self, path, method="POST", **body):
        data = json.dumps(body).encode() if method == "POST" else None
        with self.opener.open(urllib.request.Request(self.address + path, data, method=method)) as reply:
            return json.load(reply)["value"]

    def devtools(self, command, **params):
        return self.call("/goog/cdp/execute", cmd=command, params=params)

    def open(self, page, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.devtools("Emulation.setDeviceMetricsOverride", **screen)
        still = {"name": "prefers-reduced-motion", "value": "reduce"}
        self.devtools("Emulation.setEmulatedMedia", features=[still])
        self.call("/url", url=page.as_uri())

    def run(self, script, *args):
        return self.call("/execute/sync", script=script, args=args)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def click(self, selector, across=0.5):
        """Presses the mouse there, so that whatever covered the element would get the click."""
        x, y = self.run(
            """const node = document.querySelector(arguments[0]);
            node.scrollIntoView({block: 'nearest'});
            const box = node.getBoundingClientRect();
            return [box.x + box.width * arguments[1], box.y + box.height / 2]""",
            selector,
            across,
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.devtools("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key):
        self.devtools("Input.dispatchKeyEvent", type="keyDown", key=key)

    def shoot(self, name):
        if folder := os.environ.get("PAGE_SHOTS"):
            Path(folder, name + ".png").write_bytes(base64.b64decode(self.call("/screenshot", "GET")))


def pieces(fen):
    ranks = re.sub(r"\d", lambda run: "." * int(run[0]), fen.split()[0]).upper().split("/")
    return sorted(
        f"{file}{9 - row}{letter}".replace("N", "H").replace("B", "E")
        for row, rank in enumerate(ranks)
        for file, letter in zip("abcdefghi", rank)
        if letter != "."
    )


def after(board, move):
    return sorted(piece.replace(move[:2], move[2:]) for piece in board if piece[:2] != move[2:])


def check(browser, review, name):
    moves, note = review["moves"], "#notes section:not([hidden])"
    boards = [pieces(move["fen"]) for move in moves]
    boards.append(after(boards[-1], moves[-1]["move"]))

    def assert_at(ply):
        assert browser.run(DRAWN) == boards[ply], f"the board at ply {ply}"
        assert browser.text("#share") == f"{(review['scores'][ply] + 5) // 10}%"
        assert ply == 0 or moves[ply - 1]["remarks"][0]["text"] in browser.text(note)

    assert len(moves) == PLIES and browser.text(".warning") == review["remarks"][0]["text"]
    assert browser.text("h1 .red") == NAME and browser.run("return document.title").startswith(NAME)
    assert browser.text("blockquote") == MARKUP and browser.text("header p").startswith(MARKUP)
    assert browser.run("return document.querySelectorAll('img, h1 b, script').length") == 1
    assert_at(0)
    browser.click("#forward")
    assert_at(1)
    for ply in range(2, PLIES + 2):
        browser.press("ArrowRight")
        assert_at(min(ply, PLIES))
    for selector, across, ply in [
        ("#back", 0.5, PLIES - 1),
        ("#graph", 9 / PLIES, 9),
        ("#first", 0.5, 0),
        ("#moves [data-ply='12']", 0.5, 12),
        (".turn", 0.5, 5),
    ]:
        browser.click(selector, across)
        assert_at(ply)
    browser.shoot(name)

    better = moves[4]["remarks"][-1]
    assert browser.text(note + " p:last-of-type") == better["text"]
    browser.click(note + " p:last-of-type button")
    browser.press("ArrowRight")
    assert browser.run(DRAWN) == after(after(boards[4], better["moves"][0]), better["moves"][1])
    for _ in range(2):
        browser.press("ArrowLeft")
    assert_at(5)

    browser.click("#flip")
    browser.click("#letters")
    assert "e3C" in browser.run(DRAWN) and browser.text("[data-square=e6]") == "C"
    browser.shoot(name + "-flipped")
    assert browser.call("/se/log", type="browser") == []


def main(program, folder):
    def review(language, ending):
        path = folder / f"{language}.{ending}"
        command = [program, "review", "-", "--effort", "2000", "--language", language, "--output", path]
        subprocess.run(command, input=RECORD.encode(), check=True, stderr=subprocess.DEVNULL)
        return path

    driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
    try:
        started = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
        browser = Browser(next(filter(None, started))[1])
        try:
            for language, width, height in [("en", 1200, 800), ("zh", 360, 740)]:
                browser.open(review(language, "html"), width, height)
                check(browser, json.loads(review(language, "json").read_bytes()), f"{language}-{width}")
                assert browser.run("return document.documentElement.scrollWidth") <= width
                print(f"the page works in {language} at {width} pixels")
        finally:
            browser.call("", "DELETE")
    finally:
        driver.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
