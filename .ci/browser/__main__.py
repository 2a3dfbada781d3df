"""Checks the class page in a browser. Usage: browser TILEBATCH CHROMIUM"""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from chromium import Tab, launch
from made_up import (
    ACCENTED,
    APOSTROPHE,
    COMMA,
    LIKE_A_VERDICT,
    MARKUP,
    SIZE,
    GradedClass,
    graded_class,
)

WIDE, NARROW = 1200, 390
# The narrowest window in which tables keep their columns.
TIGHT = 833
NAMES = "#scores .name bdi"
SECTIONS = ["distribution", "hardest", "scores", "failures"]


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"found {found!r}\nwanted {wanted!r}")


def expect_nothing_off_screen(tab: Tab) -> None:
    beyond = (
        "(({ left, right }) => left < 0 || right > document.documentElement.clientWidth + 0.5)"
        "(node.getBoundingClientRect()) ? node.outerHTML.slice(0, 100) : null"
    )
    expect([node for node in tab.each("body *", beyond) if node][:3], [])
    # Text can spill out of an element that itself fits.
    spill = tab.each("html, dialog", "node.scrollWidth - node.clientWidth")
    expect(max(spill), 0)


def expect_no_errors_or_requests(tab: Tab, graded: GradedClass) -> None:
    for event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"):
        expect(tab.seen(event), [])
    # Chromium notes this if a check's click takes the focus before the page has been drawn.
    harmless = "Autofocus processing was blocked because a document already has a focused element."
    expect([log for log in tab.seen("Log.entryAdded") if log["entry"]["text"] != harmless], [])
    requests = [event["request"]["url"] for event in tab.seen("Network.requestWillBeSent")]
    expect(len(requests), 1)
    expect(requests[0], graded.page.as_uri())


def the_overview_comes_first(tab: Tab, graded: GradedClass) -> None:
    tab.resize(NARROW)
    places = tab.each("section", "[node.offsetTop, node.id]")
    expect([name for _, name in sorted(places)], SECTIONS)
    failed = [int(text.split()[0]) for text in tab.each("#hardest figcaption b")]
    expect(len(failed), 8)
    expect(failed, sorted(failed, reverse=True))


def the_histogram_agrees_with_the_gradebook(tab: Tab, graded: GradedClass) -> None:
    scores = graded.percentages.values()
    bins = [min(int(score // 10), 9) for score in scores]
    expect(tab.each(".bar", "Number(node.textContent)"), [bins.count(at) for at in range(10)])
    mean, median = statistics.mean(scores), statistics.median(scores)
    expect(tab.each(".legend span"), [f"Mean {mean:.1f}%", f"Median {median:.1f}%"])


def the_table_sorts_by_mouse_and_keyboard(tab: Tab, graded: GradedClass) -> None:
    def expect_sorted_by_percent(order: str) -> None:
        scores = [graded.percentages[name] for name in tab.each(NAMES)]
        expect(scores, sorted(graded.percentages.values(), reverse=order == "descending"))
        expect(tab.each("[aria-sort]", "[node.textContent, node.ariaSort]"), [["Percent", order]])

    tab.click("#scores th:nth-child(3) button")
    expect_sorted_by_percent("ascending")
    tab.press("Enter")
    expect_sorted_by_percent("descending")
    tab.resize(NARROW)
    tab.click("#scores th:first-child button")
    numbered = sorted(name for name in graded.percentages if name.startswith("student-"))
    expect(tab.each(NAMES)[1:-1], [ACCENTED, LIKE_A_VERDICT, APOSTROPHE, COMMA, *numbered])
    expect(tab.each("[aria-sort]", "node.cellIndex"), [0])


def the_filter_ignores_accents_and_case(tab: Tab, graded: GradedClass) -> None:
    searches = {"LODZ eleve orsted": [ACCENTED], "stüdent-017": ["student-017"], "zzz": []}
    searches |= {"O'Connor": [APOSTROPHE], "Lee, Sam": [COMMA], "Long": [LIKE_A_VERDICT]}
    for words, names in searches.items():
        tab.fill("#search", words)
        expect(tab.each(NAMES), names)
        expect(tab.each("#shown"), [f"{len(names)} of {SIZE} shown"])
        expect(set(tab.each("summary bdi")) - set(names), set())
    tab.fill("#search", " ")
    expect(len(tab.each(NAMES)), SIZE)


def a_wrong_path_replays(tab: Tab, graded: GradedClass) -> None:
    tab.resize(NARROW)
    tab.click("a[href='#s0']")
    tab.click("#s0 tbody tr:last-child button")
    expect(tab.each("#title"), [f"{ACCENTED}, board 20"])
    start = tab.each("#current > *")
    expect(len(start), 25)
    tab.press("ArrowRight")
    expect(sum(old != new for old, new in zip(start, tab.each("#current > *"))), 2)
    tab.click("#last")
    expect(tab.each("#current > *"), tab.each("#goal > *"))
    shortest = len(tab.each("#path span")) - 600
    outcome = f"Step {shortest + 1} (up) is the first that is on no shortest path. longer"
    expect(tab.each("#outcome")[0].split(":")[0], outcome)
    expect_nothing_off_screen(tab)
    tab.press("Escape")
    expect(tab.each("dialog"), [])


def an_illegal_step_is_named_and_drawn_on_a_phone_held_sideways(
    tab: Tab, graded: GradedClass
) -> None:
    tab.resize(740, 340)
    tab.click("a[href='#s4']")
    tab.click("#s4 button[data-steps$='d l l']")
    tab.click("#last")
    steps = len(tab.each("#path span"))
    expect(tab.each("#step"), [f"step {steps - 2} of {steps}: down"])
    expect(tab.each("#outcome")[0].split(".")[0], f"Step {steps - 2} (down) cannot be made")
    expect(tab.each("#path .bad.now, #current > :last-child.wall-d"), ["", "d"])
    boxes = tab.each("#title, #current, dialog button", "node.getBoundingClientRect().toJSON()")
    expect([box for box in boxes if box["top"] < 0 or box["bottom"] > 340], [])
    expect([box for box in boxes[2:] if min(box["width"], box["height"]) < 44], [])
    expect_nothing_off_screen(tab)


def the_focus_is_never_under_the_header(tab: Tab, graded: GradedClass) -> None:
    for width in (WIDE, NARROW):
        tab.resize(width, 600)
        tab.evaluate("[...document.querySelectorAll('#scores a')].at(-1).focus()")
        for _ in range(60):
            tab.press("Tab", shift=True)
            header, focus = tab.each(
                "#scores thead, :focus", "node.getBoundingClientRect().toJSON()"
            )
            expect(focus["top"] >= header["bottom"], True)


def the_filter_outlasts_a_visit_elsewhere(tab: Tab, graded: GradedClass) -> None:
    tab.fill("#search", "lee")
    tab.click("a[href='#s4']")
    other = graded.page.with_name("other.html")
    other.write_text("<script>onload = () => setTimeout(() => history.back())</script>")
    tab.open(other, WIDE)
    # The page may come back from the browser's cache, and then no event says so.
    for _ in range(200):
        with suppress(RuntimeError):
            if tab.each("#shown") == [f"1 of {SIZE} shown"]:
                break
        time.sleep(0.05)
    expect(tab.each(NAMES), [COMMA])
    tab.open(graded.page, WIDE)


def the_printed_page_has_the_chart_the_table_and_the_failures(
    tab: Tab, graded: GradedClass
) -> None:
    paper = tab.print_on_a4()

    def convert(*command: str) -> bytes:
        return subprocess.run(command, input=paper, capture_output=True, check=True).stdout

    text = convert("pdftotext", "-layout", "-", "-").decode()
    for page in text.split("\f")[:2]:
        expect(bool(re.search(r"Submission +Score +Percent +Not ok +Note", page)), True)
    expect(bool(re.search(r"student-100 +\d+ / 20 +[\d.]+%", text)), True)
    expect(text.count("longer by") >= len(tab.each("summary")), True)
    expect([word for word in ("Replay", "Filter by", "↕") if word in text], [])
    # The first page, as pixels of three bytes, must have the bars' colour.
    pixels = convert("pdftoppm", "-r", "40", "-l", "1", "-")
    expect(pixels.count(bytes.fromhex("8fb4ec") * 4) > 100, True)
    expect(tab.each("details[open]"), [])


def markup_stays_text(tab: Tab, graded: GradedClass) -> None:
    expect(tab.each(NAMES)[1], MARKUP)
    tab.click("a[href='#s1']")
    tab.click("#s1 button")
    expect(tab.each("#title")[0].split(", board")[0], MARKUP)
    expect(tab.evaluate("[document.images.length, document.scripts.length]"), [0, 1])


def nothing_is_off_screen(tab: Tab, graded: GradedClass) -> None:
    # The first submissions are the ones with long names and answers.
    tab.each("details:nth-of-type(-n + 10)", "node.open = true")
    tab.evaluate("document.querySelector('.note').append('W'.repeat(300))")
    for width in (NARROW, TIGHT, WIDE):
        tab.resize(width)
        expect_nothing_off_screen(tab)


def the_page_reads_without_scripts(tab: Tab, graded: GradedClass) -> None:
    tab.open(graded.page, NARROW, scripts=False)
    tab.click("#s0 summary")
    expect(tab.each("section", "node.id"), SECTIONS)
    expect(len(tab.each(NAMES)), SIZE)
    expect(tab.each("#s0 .why b")[-1], "longer")
    expect(tab.each("button, input"), [])
    expect_nothing_off_screen(tab)


CHECKS = [
    the_overview_comes_first,
    the_histogram_agrees_with_the_gradebook,
    the_table_sorts_by_mouse_and_keyboard,
    the_filter_ignores_accents_and_case,
    a_wrong_path_replays,
    an_illegal_step_is_named_and_drawn_on_a_phone_held_sideways,
    the_focus_is_never_under_the_header,
    the_filter_outlasts_a_visit_elsewhere,
    the_printed_page_has_the_chart_the_table_and_the_failures,
    markup_stays_text,
    nothing_is_off_screen,
    the_page_reads_without_scripts,
]


def main(tilebatch: str, chromium: str) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        graded = graded_class(tilebatch, Path(name))
        with launch(chromium, Path(name)) as tab:
            for check in CHECKS:
                tab.open(graded.page, WIDE)
                check(tab, graded)
                expect_no_errors_or_requests(tab, graded)
                print("ok:", check.__name__.replace("_", " "))


if __name__ == "__main__":
    main(*sys.argv[1:])
