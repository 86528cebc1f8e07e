"""Drives Chromium through its debugging pipe: enough to load a page, type, click and go back as a person does."""

import json
import os
import pathlib
import subprocess
import time
from typing import Any

# For what only a hang would exceed.
PATIENCE = 120


class Browser:
    def __init__(self, profile: pathlib.Path) -> None:
        commands, to_browser = os.pipe()
        from_browser, answers = os.pipe()
        # The browser expects the pipe's ends as descriptors 3 and 4.
        redirected = f'exec chromium "$@" 20<&{commands} 21>&{answers} 3<&20 4>&21'
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--remote-debugging-pipe",
                 "--disable-background-networking", "--disable-component-update", "--log-level=3",
                 f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(["bash", "-c", redirected, "chromium", *flags], pass_fds=(commands, answers),
                                        stdout=subprocess.DEVNULL)
        os.close(commands)
        os.close(answers)
        self.to_browser, self.from_browser = to_browser, from_browser
        self.unread = b""
        self.sent = 0
        self.session: dict[str, str] = {}
        self.call("Browser.setDownloadBehavior", behavior="deny")
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in "Page", "Runtime":
            self.call(f"{domain}.enable")

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        # It ends when its pipe does.
        os.close(self.to_browser)
        self.process.wait(PATIENCE)

    def ask(self, method: str, **params: object) -> Any:
        self.sent += 1
        os.write(self.to_browser, json.dumps({"id": self.sent, "method": method, "params": params, **self.session}).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.from_browser, 1 << 20)
                assert more, "the browser has ended"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening"):
                raise AssertionError(f"a page misbehaved: {message}")
            if message.get("id") == self.sent:
                return message

    def call(self, method: str, **params: object) -> Any:
        answer = self.ask(method, **params)
        assert "result" in answer, answer
        return answer["result"]

    def value(self, script: str) -> Any:
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + PATIENCE
        # Between two pages there is nothing to evaluate in, which gives an error and no value.
        script = f"document.readyState == 'complete' && Boolean({condition})"
        while self.ask("Runtime.evaluate", expression=script).get("result", {}).get("result", {}).get("value") is not True:
            assert time.monotonic() < deadline, f"{self.value('location.href')} never had {condition}"
            time.sleep(0.01)

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=width < 600)

    def fetch(self, url: str) -> bool:
        """Whether there is such a file. One that the browser would save, and not show, counts."""
        result = self.call("Page.navigate", url=url)
        return "errorText" not in result or bool(result.get("isDownload")) or result["errorText"] == "net::ERR_ABORTED"

    def open(self, url: str) -> None:
        assert self.fetch(url), f"{url} does not load"
        self.wait_for(f"location.href == new URL({json.dumps(url)}).href")

    def texts(self, selector: str) -> list[str]:
        """Of the matching elements that are shown, each on one line."""
        found = self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                           ".filter((each) => each.checkVisibility()).map((each) => each.innerText)")
        return [" ".join(text.split()) for text in found]

    def press(self, selector: str, text: str = "") -> Any:
        """Clicks, with the mouse, the first shown match that has `text`. Returns its address, if it is a link."""
        x, y, href = self.value(f"""(() => {{
            const it = [...document.querySelectorAll({json.dumps(selector)})]
              .find((each) => each.checkVisibility() && each.textContent.includes({json.dumps(text)}));
            it.scrollIntoView({{block: "center"}});
            const box = it.getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2, it.href];
        }})()""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        return href

    def follow(self, selector: str, text: str = "") -> None:
        """Clicks a link, and waits for its page and place. The page may change the query."""
        href = json.dumps(self.press(selector, text))
        self.wait_for(f"location.pathname == new URL({href}).pathname && location.hash == new URL({href}).hash")

    def search(self, words: str) -> None:
        self.press("input[type=search]")
        self.value("document.activeElement.select()")
        self.call("Input.insertText", text=words)

    def step(self, by: int) -> None:
        """Back is -1, and Forward 1."""
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] + by]
        self.call("Page.navigateToHistoryEntry", entryId=entry["id"])
        self.wait_for(f"location.href == {json.dumps(entry['url'])}")
