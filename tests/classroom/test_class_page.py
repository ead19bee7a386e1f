import shlex

import pytest
from playwright.sync_api import expect

from grader._classroom.overriding import set_points


@pytest.fixture
def opened(page):
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))

    def open_page(folder):
        page.goto((folder / "index.html").as_uri())
        return page

    yield open_page
    assert not problems


def shown(page):
    return page.locator("tbody tr:visible th").all_inner_texts()


def test_the_overview(opened, batch_of):
    page = opened(batch_of("canvas"))
    counts = page.locator("#distribution b").all_inner_texts()
    assert counts == ["", "", "", "1", "", "", "2", "", "1", "2"]
    expect(page.locator('[data-check="centre.values"]')).to_contain_text("66%")
    commonest = page.locator("#mistakes details").first
    expect(commonest).to_contain_text("You add the mean.")
    assert commonest.locator("a").all_inner_texts() == ["学生001", "Student No002"]
    expect(page.locator("tr", has_text="4102")).to_contain_text("Marked LATE by Canvas.")
    expect(page.locator("tr", has_text="4105")).to_contain_text("hw.ipynb was graded rather than")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_sorting_searching_and_following_a_link(opened, batch_of):
    page = opened(batch_of("canvas"))
    page.get_by_role("button", name="Score").click()
    assert shown(page) == ["4102", "4101", "4106", "4103", "4100", "4105", "4104", "4107"]
    page.get_by_role("button", name="Score").click()
    assert shown(page) == ["4100", "4105", "4103", "4101", "4106", "4102", "4104", "4107"]
    page.get_by_role("searchbox").fill("学生 UNREADABLE")
    assert shown(page) == ["4104"]
    expect(page.locator("output")).to_have_text("1")
    page.get_by_role("searchbox").fill("no002")
    page.get_by_role("link", name="4102").click()
    expect(page.locator(".pg-total")).to_contain_text("3")


def test_the_review_queue_shows_the_text_and_how_to_settle_it(opened, copy_of):
    folder = copy_of("canvas")
    page = opened(folder)
    expect(page.locator("#queue .pg-answer")).to_contain_text("The <b>outer</b> slope")
    command = shlex.split(page.locator("#queue pre").inner_text())
    assert command[:5] == ["grade", "override", ".", "4103", "proof"]
    set_points(folder, "4103", "proof", "1", "<script>alert(1)</script>")
    page.reload()
    expect(page.locator("#queue")).to_contain_text("Nothing awaits review.")
    expect(page.locator("#history")).to_contain_text("proof = 1 (<script>alert(1)</script>)")
