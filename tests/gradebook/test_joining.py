import json

import pytest

from ridgeline.common.errors import UserError

WORKSHEET = (
    "Identifier,Full name,Email address,Group,Grade,Last modified (submission),"
    "Last modified (grade)\n"
)
both_orders = pytest.mark.parametrize("roster_first", [True, False])


def play(desk, roster_first, roster, paths, *options):
    """Who on the roster has which file, and which files have nobody."""
    steps = [lambda: desk.roster(roster, *options), lambda: desk.grade(dict.fromkeys(paths, b""))]
    said = [step() for step in (steps if roster_first else steps[::-1])][-1]
    return owners(desk), said


def owners(desk, name="least_squares"):
    return {
        each.student.ids.get("email") if each.student.enrolled else f"? {key}": each.submission
        and each.submission.origin.names[0]
        for key, each in desk.grades(name).items()
    }


@both_orders
def test_files_named_after_any_id_join_the_roster(desk, roster_first):
    roster = """name,id,email,github
Sample One,007,one@example.edu,
Sample Two,008,two@example.edu,
Sample Three,009,three@example.edu,s-three
Sample Four,010,four@example.edu,
Sample Fivé,011,five@example.edu,
"""
    paths = ["007.py", "TWO.py", "hw-1-s-three/a.py", "hw-1-s-three/.git/HEAD", "10.py"]
    paths.append("sample_five.py")
    found, said = play(desk, roster_first, roster, paths)
    assert found == {
        "one@example.edu": "007.py",
        "two@example.edu": "TWO.py",
        "three@example.edu": "hw-1-s-three/a.py",
        "four@example.edu": None,
        "five@example.edu": "sample_five.py",
        "? 10": "10.py",
    }
    assert "no submission (1):\n  010 (Sample Four)" in said
    assert "two records (1):\n  10\n" in said


@both_orders
def test_namesakes_are_never_merged_or_guessed(desk, roster_first):
    roster = """name,email
Sample One,a@example.edu
Sample One,b@example.edu
"Two, Sample",c@example.edu
Sample Three,d@example.edu
"""
    names = ["Sample One", "Sample Two", "Sample Three", "Sample Three"]
    paths = [f"{n}-8 - {name} - Mar 4, 2031 926 PM/hw.py" for n, name in enumerate(names, 1)]
    assert play(desk, roster_first, roster, paths)[0] == {
        "a@example.edu": None,
        "b@example.edu": None,
        "c@example.edu": paths[1],
        "d@example.edu": None,
        "? Sample One_1": paths[0],
        "? Sample Three_3": paths[2],
        "? Sample Three_4": paths[3],
    }
    with pytest.raises(UserError, match="could be"):
        desk.run("show 'sample one'")
    with pytest.raises(UserError, match="two people"):
        desk.run("link a@example.edu b@example.edu")
    desk.run("link b@example.edu 'Sample One_1'")
    desk.grade({paths[0].replace("-8", "-9"): b""}, "ridge")
    assert owners(desk)["b@example.edu"] == paths[0]
    assert owners(desk, "ridge")["b@example.edu"]


def test_moodle_numbers_hold_for_one_set(desk):
    def sheet(first, second):
        return WORKSHEET + "".join(
            f"Participant {n},Sample One,{who}@example.edu,,,-,-\n"
            for n, who in ((first, "a"), (second, "b"))
        )

    path = "Sample One_1_assignsubmission_file/hw.py"
    with pytest.raises(UserError, match="--set"):
        desk.roster(sheet(1, 2))
    for name, numbers in (("least_squares", (1, 2)), ("ridge", (2, 1))):
        desk.grade({path: b""}, name)
        desk.roster(sheet(*numbers), "--set", name)
    assert owners(desk) == {"a@example.edu": path, "b@example.edu": None}
    assert owners(desk, "ridge") == {"a@example.edu": None, "b@example.edu": path}


@both_orders
def test_a_moodle_groups_number_is_not_a_participants(desk, roster_first):
    roster = WORKSHEET + "".join(
        f"Participant {n},Sample {n},{n}@example.edu,{group},,-,-\n"
        for n, group in ((1, "Blue"), (2, "Red team"), (3, "Red team"))
    )
    path = "Red team_1_assignsubmission_file/hw.py"
    found, said = play(desk, roster_first, roster, [path], "--set", "least_squares")
    assert [found[f"{n}@example.edu"] for n in (1, 2, 3)] == [None, path, path]
    assert "Not on the roster" not in said


@both_orders
@pytest.mark.parametrize(
    ("heading", "group", "folder"),
    [
        ("Gruppo", "R&D crew", "RD crew"),
        ("Ομάδα", "R&D crew", "Ramp;D crew"),
        ("Grupė", "Lab_2: A/B", "Lab 2 AB"),
    ],
)
def test_a_moodle_group_in_any_language_and_spelling(desk, roster_first, heading, group, folder):
    roster = f"Α,Β,Γ,Δ,{heading},Ε,Ζ,Η,Θ (υποβολή),Ι (βαθμός)\n" + "".join(
        f"Συμμετέχων{n},Sample {n},{n}@example.edu,Ναι,{own},,20,Ναι,-,-\n"
        for n, own in ((1, "Blue"), (2, group), (3, group))
    )
    path = f"{folder}_1_assignsubmission_file/hw.py"
    assert not play(desk, roster_first, roster, [path], "--set", "least_squares")[0][
        "1@example.edu"
    ]
    desk.roster(roster, "--set", "least_squares")  # as the export does
    desk.grade({path: b""})
    assert [owners(desk)[f"{n}@example.edu"] for n in (1, 2, 3)] == [None, path, path]


@both_orders
def test_moodle_groups_with_one_folder_name_wait_to_be_told_apart(desk, roster_first):
    roster = WORKSHEET + "".join(
        f"Participant {n},Sample {n},{n}@example.edu,{group},,-,-\n"
        for n, group in ((1, "A/B"), (2, "A:B"))
    )
    paths = [f"AB_{n}_assignsubmission_file/hw.py" for n in (1, 2)]
    found, _ = play(desk, roster_first, roster, paths, "--set", "least_squares")
    assert [found[f"{n}@example.edu"] for n in (1, 2)] == [None, None]
    desk.run("group least_squares AB_2 1@example.edu")
    found, _ = play(desk, True, roster, paths, "--set", "least_squares")
    assert [found[f"{n}@example.edu"] for n in (1, 2)] == [paths[1], None]


def test_a_worksheet_takes_back_a_groups_work_from_a_participant(desk):
    row = "Participant 1,{},1@example.edu,{},,-,-\n"
    path = "Red_1_assignsubmission_file/hw.py"
    assert play(desk, True, WORKSHEET + row.format("", ""), [path], "--set", "least_squares")[
        0
    ] == {"1@example.edu": path}
    desk.roster(WORKSHEET + row.format("Sample One", "Blue"), "--set", "least_squares")
    assert owners(desk) == {"1@example.edu": None, "? Red_1": path}


@both_orders
@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("team_3_4021_88317_hw.py", 4021),
        ("team_3_41_88317_hw.py", 41),
        ("team_41_3_88317_hw.py", 3),
        ("threesample_3_4021_2031_hw.py", 3),
        ("team_3_9999_88317_hw.py", None),
        ("team_3_9_88317_hw.py", None),
        ("sample_44021_question_8_88317_hw.py", 4021),
    ],
)
def test_the_roster_says_whose_a_canvas_file_is(desk, roster_first, path, owner):
    names = {3: "Sample Three", 41: "Sample One", 4021: "Sample 4", 44021: "Sample Five"}
    roster = "canvas id,name,email\n" + "".join(f"{n},{names[n]},{n}@x.edu\n" for n in names)
    play(desk, roster_first, roster, [path])
    desk.grade({path: b""})
    found = owners(desk)
    assert [n for n in names if found[f"{n}@x.edu"]] == [owner] * bool(owner)
    assert list(found.values()).count(path) == 1


def test_brightspace_joins_by_its_id_or_by_a_name_in_either_order(desk):
    roster = "id,name,email\nN1,Sample One,a@x.edu\nN2,Sample One,b@x.edu\nN3,Sample Two,c@x.edu\n"
    paths = [
        "5-8 - N2 - Sample One- 4 March 2031 926 PM - hw.py",
        "6-8 - Two Sample - 04 March 2031 926 PM/hw.py",
    ]
    found, _ = play(desk, False, roster, paths)
    assert found == {"a@x.edu": None, "b@x.edu": paths[0], "c@x.edu": paths[1]}


def test_a_groups_latest_submission_counts_for_all(desk):
    desk.roster("canvas id,email\n41,a@example.edu\n42,b@example.edu\n43,c@example.edu\n")
    desk.grade({"red_41_7_hw.py": b""})
    desk.run("group least_squares 41 42 43")
    desk.grade({"red_42_8_hw.py": b""})
    assert list(owners(desk).values()) == ["red_42_8_hw.py"] * 3
    desk.run("override least_squares 43 5 --group --reason 'Marked on paper'")
    assert [each.total for each in desk.grades().values()] == [5, 5, 5]


def test_a_group_that_staff_named_stands_until_gradescope_has_other_members(desk):
    def download(number, *members):
        people = [{":name": each, ":email": f"{each}@example.edu"} for each in members]
        record = {":submitters": people, ":created_at": f"2031-03-0{number} 12:00:00 Z"}
        metadata = json.dumps({f"submission_{number}": record}).encode()
        desk.grade({"submission_metadata.yml": metadata, f"submission_{number}/{number}.py": b""})
        return [each and each.rpartition("/")[2] for each in owners(desk).values()]

    desk.roster("email\na@example.edu\nb@example.edu\nc@example.edu\n")
    download(1, "a")
    desk.run("group least_squares a@example.edu b@example.edu")
    assert download(1, "a") == ["1.py", "1.py", None]
    download(2, "a", "b")
    desk.run("group least_squares a@example.edu b@example.edu c@example.edu")
    assert download(3, "a", "b") == ["3.py"] * 3
    assert download(4, "a") == ["4.py", "3.py", "3.py"]


def test_a_blackboard_username_that_was_cut_short_joins_its_owner(desk):
    paths = [f"HW_S_{who}_attempt_2031-03-04-09-00-00_hw.py" for who in ("one", "two")]
    roster = "username,email\ns_one,a@example.edu\ns_two,b@example.edu\none,c@example.edu\n"
    assert play(desk, False, roster, paths)[0] == {
        "a@example.edu": paths[0],
        "b@example.edu": paths[1],
        "c@example.edu": None,
    }


def test_a_blackboard_student_is_one_record_whatever_the_titles(desk):
    for name, title in (("least_squares", "HW_1"), ("ridge", "HW2")):
        desk.grade({f"{title}_ann_attempt_2031-03-04-09-00-00_hw.py": b""}, name)
    assert list(desk.grades()) == ["ann"]


def test_a_wrong_link_is_taken_back_with_all_that_came_of_it(desk):
    desk.roster("name,email\nSample One,a@example.edu\nSample One,b@example.edu\n")
    first, second = (f"{n}-8 - Sample One - Mar 4, 2031 926 PM/hw.py" for n in (1, 2))
    desk.grade({first: b"", second: b""})
    desk.run("extend least_squares 'Sample One_1' --days 2")
    assert "one student, a@example.edu" in desk.run("link 'Sample One_1' a@example.edu")
    with pytest.raises(UserError, match="different accounts"):
        desk.run("link a@example.edu 'Sample One_2'")
    desk.run("override least_squares a@example.edu 5 --reason 'Marked on paper'")
    desk.grade({first: b""}, "ridge", desk.folder / "ridge")
    desk.run("excuse ridge a@example.edu")

    desk.run("link a@example.edu 'Sample One_1' --clear")
    assert desk.totals() == {"Sample One_1": 5, "Sample One_2": None}
    desk.run("link b@example.edu 'Sample One_1'")
    assert owners(desk, "ridge") == {
        "a@example.edu": None,
        "b@example.edu": first,
        "? Sample One_2": None,
    }
    assert [each.total for each in desk.grades().values()] == [None, None, 5]
    assert desk.grades("ridge")["a@example.edu"].status == "excused"
    assert "extension: 2 days" in desk.run("show b@example.edu least_squares")
    with pytest.raises(UserError, match="linked to 'Sample One_1'"):
        desk.run("link b@example.edu b@example.edu --clear")


def test_clearing_a_link_gives_each_their_own_attempt(desk):
    desk.grade({"ann.ipynb": desk.right, "bob.ipynb": desk.wrong})
    before = desk.totals()
    desk.run("link ann bob")
    desk.grade({"ann.ipynb": desk.right, "bob.ipynb": desk.wrong})
    desk.run("link bob ann --clear")
    assert desk.totals() == before == {key: s.total for key, s in desk.grades().items()}


def test_a_roster_loaded_later_leaves_a_students_key_as_it_was(desk):
    play(desk, False, "username,email\nann,a@example.edu\n", ["ann.py"])
    assert list(desk.grades()) == ["ann"]
    assert "ann and ann (2) are two students" in desk.run("link ann a@example.edu --clear")


def test_a_cleared_join_by_name_is_not_made_again(desk):
    roster = "name,email\nSample One,a@example.edu\n"
    assert play(desk, True, roster, ["sample_one.py"])[0] == {"a@example.edu": "sample_one.py"}
    desk.run("link a@example.edu sample_one --clear")
    found, _ = play(desk, True, roster, ["sample_one.py"])
    assert found == {"a@example.edu": None, "? sample_one": "sample_one.py"}
