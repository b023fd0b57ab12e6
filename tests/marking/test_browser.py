import csv
import shutil

from playwright.sync_api import expect

from marking.samples import CLASS, FIRST, SECOND, SET, edit, give, handed_in, points
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.marking.share_file import open_share
from ridgeline.web.marking_api import MarkingApi, MarkRequest
from support import exam_of

expect.set_options(timeout=30_000)


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def shown(page):
    """The answer on the screen, once every key pressed so far has had its turn."""
    expect(page.locator("#answer")).not_to_have_attribute("data-group", "")
    expect(page.locator("#saved")).to_contain_text("Saved")
    return page.inner_text("#answer")


def go_to(page, words):
    for _ in CLASS:
        if words in shown(page):
            return
        place = page.inner_text("#place")
        keys(page, "ArrowRight")
        expect(page.locator("#place")).not_to_have_text(place)
    raise AssertionError(f"No answer has {words!r}: {page.inner_text('body')}")


def test_a_class_is_marked_by_keyboard_and_outlives_the_server(office, page):
    presses = {
        "A curve": ["1", "2"],
        "It looks": ["0"],
        "Markup": ["2", "+"],
        "Retyped": ["1", "2", "2"],
        "Somewhere else": ["1", "c", *"Use the answer cell. For now: 1 of 2.", "Enter"],
    }
    with office.serving(SET, "--author", "first") as (address, server):
        page.goto(address)
        expect(page.locator("#progress")).to_have_text("1 of 6 marked")  # the blank one
        expect(page.locator("#who")).to_have_text("The same from 2 students")
        for _ in presses:
            text = shown(page)
            keys(page, *next(each for words, each in presses.items() if words in text), "Enter")
        expect(page.locator("#status")).to_contain_text("This question is done")

        keys(page, "e", "1", "ControlOrMeta+a", *"Sees the curve.", "Tab", *"0.5", "Enter")
        expect(page.locator("#status")).to_have_text("Changed for 3 students.")
        keys(page, "q")
        expect(page.locator("#progress")).to_have_text("0 of 1 marked")
        keys(page, "f", "a", *"Too long.", "Tab", *"-1", "Enter")
        expect(page.locator("#score")).to_have_text("2 / 3")
        keys(page, "0")
        expect(page.locator("#score")).to_have_text("0 / 3")
        keys(page, "u")
        expect(page.locator("#score")).to_have_text("2 / 3")
        server.kill()

    with office.serving(SET) as (address, _):
        page.goto(f"{address}#{FIRST}")
        expect(page.locator("#progress")).to_have_text("6 of 6 marked")
        go_to(page, "A curve")
        expect(page.locator("#score")).to_have_text("1.5 / 2")
        expect(page.locator("#by")).to_have_text("marked by first")

    sheet = office.root / "sheet.csv"
    rows = [f"{student},{row},,{student},A," for row, student in enumerate(CLASS, 1)]
    sheet.write_text("\n".join([f"Student,ID,SIS User ID,SIS Login ID,Section,{SET} (1)", *rows]))
    office.run("export", "canvas", SET, sheet, "--no-scale")
    with (office.root / f"{SET}-canvas-grades.csv").open(encoding="utf-8-sig") as file:
        grades = [float(row[-1]) for row in csv.reader(file) if row[0] in CLASS]
    rest = sum(exam_of(SET).automatic_points.values()) + 2
    assert grades == [rest + each for each in (1.5, 0, 0, 0, 1.25, 0.5, 0.5)]
    for words in "+0.5: Sees the curve.", "-1: Too long.", "now: 1 of 2.", "Not earned: Suggests":
        assert words in office.feedback("sample_07")


def test_nothing_of_a_students_runs_or_loads_and_no_name_is_sent(office, page):
    replies = []
    page.on("requestfinished", lambda request: replies.append(request.response()))
    page.on("requestfailed", lambda request: replies.append(request))
    with office.serving(SET) as (address, _):
        page.goto(address)
        go_to(page, "Somewhere else")
        expect(page.locator("#notices")).to_contain_text("not found")
        assert shown(page).index("On its own, disp") < shown(page).index("import numpy")
        go_to(page, "A curve")
        expect(page.locator("#answer math msup")).to_be_visible()
        go_to(page, "Markup")
        for widths in [1], [1, 1]:  # the whole notebook leads with the student's own text
            assert "<script>window.ran = 1</script>" in shown(page)
            assert page.eval_on_selector_all("#answer img", "e => e.map(i => i.width)") == widths
            assert not page.locator("#answer :is(script, a, svg, [href], [onerror])").count()
            keys(page, "w")
        shown(page)
        assert page.evaluate("window.ran") is None
        assert all(each.url.startswith(address) for each in replies)
        assert len(replies) > len(CLASS)
        assert not any("sample_0" in each.text() for each in list(replies))
        keys(page, "n")
        expect(page.locator("#who")).to_have_text("sample_05")


def test_a_share_is_marked_with_no_course_and_its_conflict_is_settled(office, page, tmp_path):
    office.run("share-marking", SET, "second", "--question", SECOND, "--out", office.root)
    away = tmp_path / "away"
    away.mkdir()
    share = shutil.move(office.root / f"{SET}-second.marking", away)
    with office.serving(share, cwd=away) as (address, server):
        page.goto(address)
        assert "larger engines" in shown(page)
        keys(page, "1", "3")
        expect(page.locator("#score")).to_have_text("2 / 3")
        server.kill()
    assert len(list(away.iterdir())) == 1

    with office.api() as api:
        give(api, "sample_01", 1, question=SECOND)
        give(api, "sample_01", 1, 2)
    office.run("merge-marking", SET, share)
    office.grade({"sample_01": handed_in("sample_01", "A better curve.")})
    with office.serving(SET) as (address, _):
        page.goto(f"{address}#{SECOND}")
        expect(page.locator(".conflict button")).to_have_text(
            ["Xfirst: 1 (item 1)", "Ysecond: 2 (item 1, item 3)"]
        )
        keys(page, "y")
        expect(page.locator("#score")).to_have_text("2 / 3")
        page.click(f"[data-question={FIRST}]")
        expect(page.locator("#progress")).to_have_text("1 of 6 marked")
        go_to(page, "A better curve.")
        expect(page.locator(".earlier")).to_contain_text("A curve, so add")
        keys(page, "r")
        expect(page.locator("#score")).to_have_text("2 / 2")
    assert (points(office, "sample_01"), points(office, "sample_01", SECOND)) == (2, 2)


def score(page, text):
    expect(page.locator("#saved")).to_contain_text("Saved")
    expect(page.locator("#score")).to_have_text(text)


def test_two_markers_at_one_gradebook_keep_both_marks_until_one_is_chosen(office, page):
    versions = page.locator(".conflict button")
    with office.serving(SET, "--author", "second") as (address, _), office.api() as first:
        page.goto(f"{address}#{SECOND}")
        shown(page)
        give(first, "sample_01", 1, 2, 3, question=SECOND)
        score(page, "3 / 3")  # noticed with no key pressed
        keys(page, "1", "2", "Enter")
        expect(versions).to_have_text(
            ["Xfirst: 3 (item 1, item 2, item 3)", "Ysecond: 2 (item 1, item 2)"]
        )
        page.reload()
        shown(page)
        keys(page, "-", "c", *"Well put.", "Enter")
        expect(versions.nth(2)).to_contain_text("Well put.")
        assert points(office, "sample_01", SECOND) is None
        keys(page, "y")
        score(page, "2 / 3")
        assert "Well put." in office.grade_of("sample_01").questions[SECOND].mark.comment

        page.click(f"[data-question={FIRST}]")
        expect(page.locator("#progress")).to_have_text("1 of 6 marked")
        go_to(page, "A curve")
        page.route("**/stamp", lambda route: None)  # too quick to notice, and agreeing at first
        give(first, "sample_01", 1)
        keys(page, "1")
        score(page, "1 / 2")
        keys(page, "2", "-")
        expect(versions).to_have_text(
            ["Xfirst: 1 (item 1)", "Ysecond: 1.75 (item 1, item 2, adjusted −0.25)"]
        )


def test_deductions_wait_for_a_mark_and_an_open_page_follows_other_commands(office, page):
    office.run("share-marking", SET, "second", "--question", SECOND, "--out", office.root)
    share = office.root / f"{SET}-second.marking"
    with office.api() as api:
        edit(api, None, -0.5, "Too long.")
        edit(api, None, 0, "See me.")
    with office.serving(SET, "--author", "first") as (address, _):
        page.goto(address)
        go_to(page, "A curve")
        keys(page, "3", "4", "-")
        expect(page.locator("#extra")).to_have_text("−0.25")
        score(page, "– / 2")
        assert points(office, "sample_01") is None
        keys(page, "f")
        score(page, "1.25 / 2")
        expect(page.locator(".item[aria-pressed=true]")).to_have_count(4)
        keys(page, "3", "e", "1", "Tab", *"0.5", "Enter", "f")
        score(page, "1.5 / 2")
        expect(page.locator("#extra")).to_have_text("Adjust")

        keys(page, "c", *"One,")
        shown(page)
        keys(page, *" two.", "Enter")
        shown(page)
        keys(page, "u")
        expect(page.locator("#comment")).to_have_value("")
        score(page, "1.5 / 2")

        reason = "sample_01 explained it."
        office.run("override", SET, "sample_01", 2, "--question", FIRST, "--reason", reason)
        expect(page.locator("#notices")).to_contain_text("to 2 for this student")
        expect(page.locator("#notices")).to_contain_text("[student] explained it.")

        keys(page, "q", "e", "2")
        page.click("#remove")
        expect(page.locator(".item")).to_have_count(2)
        with open_share(share) as store:
            give_in_share(MarkingApi(store, "second"), 0, 1)
        office.run("merge-marking", SET, share)
        expect(page.locator(".conflict")).to_contain_text("Item 2 was removed, but is in use")
        assert points(office, "sample_01", SECOND) is None
        keys(page, "y")
        score(page, "2 / 3")


def give_in_share(api, *places):
    question = api.question(SECOND)
    choice = RubricChoice(tuple(question["items"][place]["id"] for place in places))
    api.mark(SECOND, question["groups"][0]["id"], MarkRequest(choice, []))


def test_nothing_is_called_saved_or_is_lost_while_the_server_is_down(office, page):
    page.on("dialog", lambda dialog: dialog.accept())
    with office.serving(SET) as (address, server):
        page.goto(address)
        go_to(page, "A curve")
        server.kill()
        expect(page.locator("#saved")).to_have_text("Not connected")
        keys(page, "1", "c", *"Kept.", "Enter")
        expect(page.locator("#saved")).to_have_text("Not saved")
        expect(page.locator("#trouble")).to_contain_text("keeps 2 changes")
        keys(page, "a", *"An item.", "Enter")
        expect(page.locator("#editor-note")).to_contain_text("Not saved.")
        expect(page.locator("#item-comment")).to_have_value("An item.")
    with office.serving(SET) as (address, _):
        page.goto(address)
        shown(page)
    assert points(office, "sample_01") == 1 and "Kept." in office.feedback("sample_01")


_WORDS_ARE_WHOLE = """() => [...document.querySelectorAll("button, #who")].every((each) => {
  const texts = document.createTreeWalker(each, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode())
    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) return false;
    }
  return true;
})"""


def test_the_answer_and_the_score_stay_in_sight_at_every_size(office, page):
    with office.api() as api:
        for number in range(10):
            edit(api, None, -0.25, f"Slip {number}: confuses the residuals with the predictions.")
    with office.serving(SET) as (address, _):
        page.goto(address)
        for width, height in (1366, 768), (683, 768), (360, 740):
            page.set_viewport_size({"width": width, "height": height})
            go_to(page, "It looks")
            assert page.evaluate(_WORDS_ARE_WHOLE)
            page.locator("#model").scroll_into_view_if_needed()
            expect(page.locator("#score")).to_be_in_viewport(ratio=1)
            keys(page, "Enter")
            shown(page)
            expect(page.locator("#place")).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth") == width
        page.emulate_media(color_scheme="dark")
        colours = """() => [getComputedStyle(document.querySelector("#comment"), "::placeholder"),
            getComputedStyle(document.querySelector("#by"))].map((style) => style.color)"""
        placeholder, quiet_text = page.evaluate(colours)
        assert placeholder == quiet_text
