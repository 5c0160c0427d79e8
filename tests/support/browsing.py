"""Headless Chromium, and a page as a person sees it."""

import os
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from benchmarks.review_page import chromium_path, launch_chromium
from osmleads_core.noco.contract import BY_NAME

DESKTOP = {"viewport": {"width": 1360, "height": 820}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}

# A link within a sentence is no target of its own.
_MISFITS = """() => {
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    const box = (each) => each.getBoundingClientRect();
    const targets = shown("button, input, select, summary, .line, a:not(#credit a, #notices a, td a)");
    const small = targets.filter((each) => Math.min(box(each).width, box(each).height) < 43.5);
    const outside = shown("dialog, header, footer, .card, #answers, #heading").filter(
        (each) => box(each).left < 0 || box(each).right > screen.width + 0.5 || each.scrollWidth > each.clientWidth + 1,
    );
    return [...small, ...outside].map((each) => each.outerHTML.slice(0, 120));
}"""

# A lead's own text stands in `bdi`, and a command in `code` or `pre`.
_OUR_WORDS = """() => {
    const texts = [document.title];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const { data, parentElement: parent } = walker.currentNode;
        if (!parent.closest("bdi, code, pre, script, noscript, .map text, [hidden]")) texts.push(data);
    }
    for (const each of document.querySelectorAll("[title], [aria-label]")) texts.push(each.title, each.ariaLabel);
    return texts.filter(Boolean);
}"""
_JARGON = re.compile(r"\b(?:[a-z]+_\w+|ranks?|objects?|undefined|NaN|null)\b", re.IGNORECASE)


def jargon_in(texts):
    """Those with a code, a rank or the word "object" outside backticks."""
    return sorted({text for text in texts if _JARGON.search(re.sub("`[^`]*`", "", text))})


class Screen:
    def __init__(self, page):
        self.page = page

    def open(self, path):
        self.page.goto(Path(path).as_uri())
        return self

    def tab(self, title):
        self.page.locator("#tabs button", has_text=title).click()

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(key)

    def search(self, words):
        self.page.fill("#search", words)
        self.page.keyboard.press("Enter")

    def text(self, selector):
        return self.page.inner_text(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def links(self, selector):
        return self.page.eval_on_selector_all(f"{selector} a", "links => links.map((link) => link.href)")

    def box(self, selector):
        return self.page.locator(selector).bounding_box()

    def jargon(self):
        """A column's name in the database counts wherever it stands."""
        names = set(re.findall(r"\w+_\w+", self.text("body"))) & set(BY_NAME)
        return jargon_in(self.page.evaluate(_OUR_WORDS)) + sorted(names)

    def faults(self):
        """What axe-core calls serious; and on a phone, small targets and whatever leaves the screen."""
        found = Axe().run(self.page).response["violations"]
        serious = [
            (fault["id"], node["html"][:120], node["failureSummary"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"]
        ]
        return serious + (
            self.page.evaluate(_MISFITS) if self.page.viewport_size == PHONE["viewport"] else []
        )


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        reason = "There is no chromium on PATH to open the page in."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser
