"""The report, as a browser shows it."""

import random
import shutil
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from spacy_shorttext import make_report
from spacy_shorttext.report import page as rendering
from tests.topics.texts import fitted, texts_on

MARKUP = "</script><script>document.title = 'ran'</script> <img src=x> <b>bold</b> apple"
TEXTS = [*texts_on(fruit=40, train=30, music=20), MARKUP, "zebra", ""]


@pytest.fixture(scope="module")
def report():
    nlp, topics = fitted(TEXTS[:90])
    topics.rename(2, "<i>Music</i>")
    days = [date(2024, 1, 1) + timedelta(n) for n in range(len(TEXTS))]
    return make_report(nlp, TEXTS, dates=days, title="Tickets")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install Chromium to test the report in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page offline. It must raise no error and ask for no other file."""
    events = []

    def page_of(html, **options):
        file = tmp_path / "report.html"
        file.write_text(html, encoding="utf-8")
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", events.append)
        page.on("request", lambda request: request.url == file.as_uri() or events.append(request))
        page.goto(file.as_uri())
        return page

    yield page_of
    assert not events


def test_topics_map_and_dates(show, report):
    page = show(report)
    sizes = page.locator("article > p").all_inner_texts()
    assert [size.split()[0] for size in sizes] == ["41", "30", "20"]
    expect(page.locator("article figure svg")).to_have_count(3)
    expect(page.locator("#no-topic li")).to_have_text(["zebra", "empty"])
    page.locator("#map a").nth(1).click()
    expect(page.locator("#topic-1")).to_be_focused()


def test_search_by_keyboard(show, report):
    page = show(report)
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.type("VIOLIN")
    expect(page.locator("article:visible h3")).to_have_text(["<i>Music</i>"])
    expect(page.locator("#matches li")).to_have_count(sum("violin" in text for text in TEXTS))
    page.fill("#search", "nothing like it")
    expect(page.locator("#status")).to_have_text("0 topics and 0 texts match.")


def test_markup_stays_text(show, report):
    page = show(report)
    page.fill("#search", "script")
    expect(page.locator("#matches li")).to_contain_text(MARKUP)
    assert page.title() == "Tickets" and not page.locator("img, b").count()


def test_on_a_phone_in_dark_mode(show, report):
    page = show(report, viewport={"width": 340, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    paper, ink = (
        page.evaluate(f"getComputedStyle(document.body).{name}.match(/\\d+/g).map(Number)")
        for name in ("backgroundColor", "color")
    )
    assert len(paper) == 3 and max(paper) < 60 and min(ink) > 190


def test_in_a_notebook(show, report):
    frame = show(report._repr_html_()).frame_locator("iframe")
    frame.locator("#map a").nth(2).click()
    expect(frame.locator("#topic-2")).to_be_focused()


def test_keyphrases_are_marked_and_name_the_topic(show, english):
    texts = ["The debit card was declined.", "My debit card has expired.", "I lost a debit card."]
    english.add_pipe("dmsmcrf_keyphrases")
    english.add_pipe("gpm_topics", config={"n_topics": 1}).fit(texts)
    page = show(make_report(english, texts))
    expect(page.locator("mark")).to_have_text(["debit card"] * 3)
    expect(page.locator("h3")).to_contain_text("debit card")


def test_the_size_limit_thins_the_search(show, monkeypatch):
    monkeypatch.setattr(rendering, "MOST_BYTES", 60_000)
    monkeypatch.setattr(rendering, "LEAST_SEARCH_BYTES", 20_000)
    rng = random.Random(0)
    texts = [f"{text} <{rng.random()}> é" for text in texts_on(fruit=1500, train=1500)]
    report = make_report(fitted(TEXTS[:90])[0], texts)
    assert len(report.encode()) <= 60_000
    page = show(report)
    page.fill("#search", "apple")
    expect(page.locator("#status")).to_contain_text("in a sample of")
