"""Uses the pages of report-browser.test as their owner would.

Usage: browse_night.py SITE CAMPAIGN WIDE-SITE WIDTH"""

import json
import pathlib
import subprocess
import sys
import urllib.parse

from browser import Browser

ODD_NAME = "<img src=x onerror=alert(1)> #1"

OVERFLOWING = """[...document.querySelectorAll("body *")].filter((each) => !each.closest("svg") && each.checkVisibility() &&
  (each.getBoundingClientRect().right > WIDTH + 1 || /auto|scroll/.test(getComputedStyle(each).overflow)))
  .map((each) => each.outerHTML.slice(0, 100))"""


def same(got: object, wanted: object) -> None:
    assert got == wanted, f"got {got!r}, wanted {wanted!r}"


def has(texts: list[str], *parts: str) -> None:
    assert any(all(part in text for part in parts) for text in texts), f"none of {texts} has {parts}"


def follow_every_link(browser: Browser, folder: pathlib.Path, width: int) -> set[str]:
    """Returns the files that links lead to. Each page must fit the window, with all its entries open."""
    places: dict[str, set[str]] = {(folder / "index.html").as_uri(): set()}
    ids: dict[str, list[str]] = {}
    while unseen := places.keys() - ids.keys():
        url = min(unseen)
        assert url.startswith(folder.as_uri() + "/"), f"{url} is outside the site"
        if not url.endswith(".html"):
            assert browser.fetch(url), f"{url} is missing"
            ids[url] = []
            continue
        browser.open(url)
        browser.value("document.querySelectorAll('details').forEach((each) => each.open = true)")
        same((url, browser.value(OVERFLOWING.replace("WIDTH", str(width)))), (url, []))
        same(browser.value("document.images.length"), 0)
        ids[url] = browser.value("[...document.querySelectorAll('[id]')].map((each) => each.id)")
        same(len(set(ids[url])), len(ids[url]))
        for link in browser.value("[...document.links].map((each) => each.href)"):
            page, place = urllib.parse.urldefrag(link)
            places.setdefault(page, set()).add(urllib.parse.unquote(place))
    for url, wanted in places.items():
        same((url, wanted - {"", *ids[url]}), (url, set()))
    return {urllib.parse.unquote(url.removeprefix(folder.as_uri() + "/")) for url in places}


def leads_with_what_changed(browser: Browser) -> None:
    same(browser.texts("h2")[0], "What changed since the last run")
    has(browser.texts("#changes p"), "4 regressions, 1 fixed since", "Fuzzing found 1 more fault")
    changes = browser.texts("#changes .entry")
    same(len(changes), 4)
    has(changes[:2], "regression was pass, now rejected", ODD_NAME, "broken-a broken-b in llvm-19 → mine")
    has(changes[:2], "regression was pass, now changed", "misprinted")
    has(changes[2:3], "fixed was rejected, now pass: mended")
    has(changes[3:], "first seen", "module/Instruction/distinct-location")
    # What failed yesterday too is unexpected, and is no change.
    assert "stubborn" not in " ".join(changes)
    has(browser.texts("#standing"), "5 unexpected failures", "red for 2 new faults, 5 unexpected failures")
    assert "new failure" not in browser.value("document.body.textContent")


def groups_failures_by_cause(browser: Browser) -> None:
    causes = browser.texts("#unexpected .cause")
    same(len(causes), 3)
    has(causes[:1], "read: cannot take this 3 results", "broken-a broken-b")
    has(causes, "text: nsw became nuw")
    has(browser.texts("#unexpected .detail .bad"), "- ", "add nsw")
    has(browser.texts("#unexpected .detail .good"), "+ ", "add nuw")


def gives_each_problem_its_reason(browser: Browser) -> None:
    browser.follow("#cases a", "lazy-blockaddress-chain")
    browser.follow(".matrix td a", "expected")
    problems = browser.texts(":target .problem p")
    same(len(problems), 2)
    has(problems[:1], "lazy: rejected", "Lazy loading follows only one step")
    has(problems[1:], "use-lists: changed", "The use-list order of a block")
    browser.follow(":target .problem a", "The use-list order")
    browser.wait_for("document.querySelector(':target').open")
    has(browser.texts(":target"), "2 results", "lazy-blockaddress-chain uselist-blockaddress", "Reduced: uselist-blockaddress")


def links_what_a_command_reads(browser: Browser, site: pathlib.Path) -> None:
    browser.follow("#changes a", "misprinted")
    same(browser.texts(":target .files a"), ["the case (.ll)", "written by llvm-19 (.bc)", "as mine reads it (.ll)"])
    case, bitcode, printed = (pathlib.Path(urllib.parse.unquote(path)) for path in browser.value(
        "[...document.querySelectorAll(':target .files a')].map((each) => each.pathname)"))
    assert "add nsw" in case.read_text() and bitcode.read_bytes().startswith(b"BC") and "add nuw" in printed.read_text()
    command = browser.texts(":target .command")[0]
    assert str(case.relative_to(site)) in command
    shown = subprocess.run(["bash", "-c", command], cwd=site, capture_output=True, text=True, check=False)
    assert shown.returncode == 1 and "add nuw" in shown.stdout, shown
    browser.follow(":target .word", "text")
    has(browser.texts(":target + dd"), "prints the bitcode")


def finds_a_case_that_passes(browser: Browser) -> None:
    browser.search("SUM-LOOP")
    same(browser.texts("h2"), ["All cases"])
    browser.follow("#cases a")
    same(browser.texts("h1"), ["Case sum-loop"])
    same(browser.texts(".matrix td a"), ["pass", "pass"])
    browser.follow(".matrix td a")
    has(browser.texts(":target"), "pass sum-loop")


def searches_no_prose(browser: Browser) -> None:
    has(browser.texts("#failures summary"), "whose address is taken")
    browser.search("taken")
    same(browser.texts(".entry"), [])
    has(browser.texts("output"), "0 of ")
    browser.search("expected")
    same(browser.texts("#unexpected, #changes"), [])
    browser.search("mine rejected")
    same(len(browser.texts(".cause")), 2)


def keeps_the_search_in_the_address(browser: Browser) -> None:
    def shows(words: str, cases: int) -> None:
        browser.wait_for(f"document.querySelector('input').value == {json.dumps(words)}")
        same(len(browser.texts("#cases .entry")), cases)

    every = len(browser.texts("#cases .entry"))
    browser.search("broken")
    shared = browser.value("location.href")
    browser.follow("#cases a")
    browser.step(-1)
    shows("broken", 2)
    # A link to what the search hides ends the search, and Back brings it back.
    browser.follow("nav a", "Trends")
    shows("", every)
    browser.step(-1)
    shows("broken", 2)
    browser.step(1)
    shows("", every)
    browser.open("about:blank")
    browser.open(shared)
    shows("broken", 2)


def fits_a_wide_matrix(browser: Browser, page: pathlib.Path, width: int) -> None:
    browser.open(page.as_uri() + "#failures")
    browser.wait_for("document.querySelector('#failures').getBoundingClientRect().bottom < innerHeight")
    browser.open("about:blank")
    browser.open(page.as_uri() + "#matrix")
    browser.wait_for("Math.abs(document.querySelector('#matrix').getBoundingClientRect().top) < 100")
    same(browser.value(OVERFLOWING.replace("WIDTH", str(width))), [])
    # It stays a grid while it can, and is then a list in which each cell names its reader.
    same(browser.value("document.querySelector('.matrix').className"), "matrix stacked" if width < 600 else "matrix tight")
    shown = browser.value("""[...document.querySelectorAll(".matrix td, .matrix td a")].slice(-2)
      .map((each) => getComputedStyle(each, "::before").content)""")
    same(shown, ['"my-9"', "none"] if width < 600 else ["none", '"✓"'])
    browser.follow(".matrix td:last-child a")
    same(browser.texts("h1"), ["Written by llvm-19, read by my-9"])


def shows_new_faults(browser: Browser) -> None:
    faults = browser.texts("#new-faults .fault")
    same(len(faults), 2)
    has(faults, "module/DISubrange/distinct", "distinct !DISubrange(", "draft bug report", "reduced input", "lit test")
    has(browser.texts("#new-faults .listing"), "distinct !DILocation(")
    same(len(browser.texts("#known-faults .fault")), 1)
    same(browser.texts("#known-faults .listing"), [])
    browser.follow("#known-faults .self")
    browser.wait_for("document.querySelector(':target').open")
    same(len(browser.texts("#known-faults .listing")), 1)


def shows_growth(browser: Browser) -> None:
    same(browser.texts("h2")[:3], ["New faults on valid modules (2)", "Is it still finding anything?",
                                   "Known faults on valid or well-formed modules (1)"])
    progress = browser.texts("#growth p")
    has(progress, "well-formed modules: 1 more in the last quarter of the time (15 min)")
    has(progress, "Record features: none in the last quarter", "The latest came at about 30 min")
    chart = "[...document.querySelectorAll('#growth figure')].at(-1)"
    has([browser.value(f"{chart}.textContent")], "beyond the first 5,000", "time spent fuzzing", "10 s", "60 min")
    same(browser.value(f"[...{chart}.querySelectorAll('.tick')].map((each) => each.textContent)"), ["0", "20", "40"])
    # Though it is under 1% of the whole, the growth fills the plot.
    assert browser.value(f"{chart}.querySelector('polyline').getBBox().height") > 100


def main() -> None:
    site, campaign, wide = (pathlib.Path(path).resolve() for path in sys.argv[1:4])
    width = int(sys.argv[4])
    with Browser(pathlib.Path(f"profile-{width}")) as browser:
        browser.resize(width, 800)

        def front(folder: pathlib.Path) -> Browser:
            browser.open("about:blank")
            browser.open((folder / "index.html").as_uri())
            return browser

        for use in (leads_with_what_changed, groups_failures_by_cause, gives_each_problem_its_reason, finds_a_case_that_passes,
                    searches_no_prose, keeps_the_search_in_the_address, shows_new_faults):
            use(front(site))
        links_what_a_command_reads(front(site), site)
        for use in shows_new_faults, shows_growth:
            use(front(campaign))
        fits_a_wide_matrix(browser, wide / "index.html", width)

        assert not browser.fetch((site / "missing.ll").as_uri())
        published = {str(path.relative_to(site)) for part in ("cases", "cells") for path in (site / part).rglob("*") if path.is_file()}
        same(published - follow_every_link(browser, site, width), set())
        kept = {str(path.relative_to(campaign)) for stem in ("input", "reduced", "report", "test")
                for path in campaign.glob(f"findings/*/{stem}.*")}
        same(kept - follow_every_link(browser, campaign, width), set())


if __name__ == "__main__":
    main()
