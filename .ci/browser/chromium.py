"""One tab of headless Chromium, driven by its DevTools protocol over a pipe."""

import base64
import json
import os
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Chromium reads commands from descriptor 3 and answers on 4.
WITH_PIPES = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
PATIENCE_SECONDS = 60
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowRight": 39}

Message = dict[str, Any]


class Tab:
    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        assert process.stdin and process.stdout
        self.commands, self.replies, self.log = process.stdin, process.stdout, log
        self.unread = b""
        self.last_id = 0
        self.events: list[Message] = []
        self.address: Message = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.address = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self) -> Message:
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.replies], [], [], PATIENCE_SECONDS)
            chunk = os.read(self.replies.fileno(), 1 << 20) if ready else b""
            if not chunk:
                raise RuntimeError(f"Chromium does not answer:\n{self.log.read_text()}")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message: Message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Message:
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.address}
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        result: Message = reply["result"]
        return result

    def seen(self, method: str) -> list[Message]:
        """The events of one kind since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path, width: int, scripts: bool = True) -> None:
        self.resize(width)
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def resize(self, width: int, height: int = 844) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def evaluate(self, expression: str) -> object:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def each(self, selector: str, expression: str = "node.textContent") -> list[Any]:
        """The expression's value for every visible `node` that matches."""
        values = self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".filter((node) => node.checkVisibility()).map((node) => {expression})"
        )
        assert isinstance(values, list)
        return values

    def click(self, selector: str) -> None:
        """Clicks with the mouse, so that an element that is covered or hidden is missed."""
        point = self.evaluate(
            f"{{ const node = document.querySelector({json.dumps(selector)});"
            "node.scrollIntoView({ block: 'center' }); const box = node.getClientRects()[0];"
            "({ x: box.x + box.width / 2, y: box.y + box.height / 2 }) }"
        )
        assert isinstance(point, dict)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)

    def press(self, key: str, shift: bool = False) -> None:
        which = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key], "modifiers": 8 * shift}
        text = "\r" if key == "Enter" else ""
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **which)
        self.call("Input.dispatchKeyEvent", type="keyUp", **which)

    def print_on_a4(self) -> bytes:
        """The page as a PDF, with backgrounds off, as printers have them."""
        reply = self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)
        return base64.b64decode(reply["data"])

    def fill(self, selector: str, text: str) -> None:
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)


@contextmanager
def launch(program: str, folder: Path) -> Iterator[Tab]:
    flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}"]
    if os.geteuid() == 0:
        # Chromium refuses to start its sandbox as root.
        flags.append("--no-sandbox")
    log, pipe = folder / "chromium.log", subprocess.PIPE
    with log.open("wb") as errors:
        command = [*WITH_PIPES, program, *flags]
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors)
    try:
        yield Tab(process, log)
    finally:
        try:
            # This closes the pipe, and Chromium then ends with all of its children.
            process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            process.kill()
