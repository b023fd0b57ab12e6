from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridgeline.common.errors import UserError

numbers = st.integers(1, 10**9).map(str)
people = st.from_regex(r"[A-Za-zé山][a-z'.]{0,6}(?:[ -][A-Za-zø]{1,6}){0,2}", fullmatch=True)
file_names = st.from_regex(r"[a-z0-9][a-z0-9_ ()-]{0,14}\.ipynb", fullmatch=True)
times = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1))


def facts(attempt):
    return attempt.ids, attempt.submitted, sorted(name for name, _ in attempt.files)


@given(st.dictionaries(numbers, st.tuples(st.booleans(), numbers, file_names), min_size=1))
def test_canvas_names(take, students):
    paths = [
        f"samplezoë_{'LATE_' * late}{user}_{attachment}_hw_{file}"
        for user, (late, attachment, file) in students.items()
    ]
    attempts, _ = take(paths, "zip")
    assert {a.ids["canvas"]: (a.late, a.order, a.files[0][0]) for a in attempts.values()} == {
        user: (late, int(attachment), f"hw_{file}")
        for user, (late, attachment, file) in students.items()
    }


def test_canvas_anonymous_text_entries_and_several_files(take):
    attempts, _ = take(
        [
            "LATE_anon_k3Xp9_88317_hw1.ipynb",
            "sampleone_41_text.html",
            "sampletwo_42_7_hw1-2.ipynb",
            "sampletwo_42_8_helpers.py",
            "mailed.ipynb",
        ]
    )
    assert attempts["anon_k3Xp9"].late
    assert {label: facts(each) for label, each in attempts.items()} == {
        "anon_k3Xp9": ({"anonymous": "k3Xp9"}, None, ["hw1.ipynb"]),
        "sampleone_41": ({"canvas": "41"}, None, ["text.html"]),
        "sampletwo_42": ({"canvas": "42"}, None, ["helpers.py", "hw1-2.ipynb"]),
        "mailed": ({}, None, ["mailed.ipynb"]),
    }


def test_canvas_names_with_numbers_of_their_own(take):
    attempts, _ = take(
        [
            "team_3_4021_88317_hw.ipynb",
            "lab_3_LATE_4022_88318_hw.ipynb",
            "sampleone_4023_88319_20310001_hw.ipynb",
            "two_sample4024_question_815185_88320_hw.ipynb",
            "three_sample4025_question_815185_88321_hw.ipynb",
        ]
    )
    assert {label: (a.ids["canvas"], a.order, a.files[0][0]) for label, a in attempts.items()} == {
        "team_3_4021": ("4021", 88317, "hw.ipynb"),
        "lab_3_4022": ("4022", 88318, "hw.ipynb"),
        "sampleone_4023": ("4023", 88319, "20310001_hw.ipynb"),
        "two_sample_4024": ("4024", 88320, "hw.ipynb"),
        "three_sample_4025": ("4025", 88321, "hw.ipynb"),
    }


@given(people, st.sets(numbers, min_size=1), file_names, st.sampled_from(["/", "_/", "_"]))
def test_moodle_names_in_three_forms_keep_namesakes_apart(take, name, ids, file, joint):
    attempts, _ = take([f"{name}_{n}_assignsubmission_file{joint}{file}" for n in ids], "zip")
    assert {label: (each.name, *facts(each)) for label, each in attempts.items()} == {
        f"{name}_{n}": (name, {"moodle": n}, None, [file]) for n in ids
    }


@given(
    st.from_regex(r"[A-Z][A-Za-z0-9_ ]{0,8}", fullmatch=True),
    st.from_regex(r"[a-z][a-z0-9_.]{0,8}", fullmatch=True),
    times,
    file_names,
    st.booleans(),
)
def test_blackboard_names_with_underscores(take, title, login, time, file, receipt):
    stem = f"{title}_{login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
    files = {f"{stem}_{file}": b""}
    if receipt:
        files[f"{stem}.txt"] = f"Name: Sample One ({login})\r\nAssignment: {title}".encode()
    attempts, _ = take(files, "zip", logins=set() if receipt else {login})
    assert facts(attempts[login]) == ({"login": login}, time.replace(microsecond=0), [file])


@pytest.mark.parametrize("title", ["HW1", "HW_1", "least_squares", "problem_set"])
def test_blackboard_usernames_keep_a_word_that_they_share(take, title):
    logins = ["sample_01", "sample_02"]
    paths = [f"{title}_{login}_attempt_2031-03-04-09-00-00_hw.ipynb" for login in logins]
    assert list(take(paths)[0]) == logins


def test_every_attempt_is_kept_in_order(take):
    attempts, _ = take(
        [
            "HW_1_s_one_attempt_2031-03-04-09-00-00_first.ipynb",
            "HW_1_s_one_attempt_2031-03-04-21-00-00_second.ipynb",
            "HW_1_s_one_attempt_2031-03-05-08-00-00_print.pdf",
            "HW_1_two_poging_2031-03-04-09-00-00.txt",
        ]
    )
    assert [facts(each)[1:] for each in (*attempts["s_one"].others, attempts["s_one"])] == [
        (datetime(2031, 3, 4, 9), ["first.ipynb"]),
        (datetime(2031, 3, 4, 21), ["second.ipynb"]),
        (datetime(2031, 3, 5, 8), ["print.pdf"]),
    ]
    assert attempts["two"].files == []


@given(people, numbers, times, file_names, st.sampled_from(["/", " - "]))
def test_brightspace_names(take, name, user, time, file, joint):
    def path(t, file):
        stamp = f"{t:%b} {t.day}, {t.year} {int(f'{t:%I}')}{t:%M %p}"
        return f"{user}-88120 - {name} - {stamp}{joint}{file}"

    paths = [path(time, file), path(time - timedelta(hours=3), "old.ipynb"), "index.html"]
    attempts, download = take(paths, "zip")
    minute = time.replace(second=0, microsecond=0)
    assert [(a.name, *facts(a)) for a in attempts.values()] == [
        (name, {"brightspace": user}, minute, [file])
    ]
    assert not download.strays


@pytest.mark.parametrize(
    ("path", "ids"),
    [
        ("5-8 - Sample One - 04 March 2031 926 PM/hw.ipynb", {}),
        ("5-8 - Sample One - 4 mars 2031 2126/hw.ipynb", {}),
        ("5-8 - Sample One- Mar 4, 2031 9_26 PM - hw.ipynb", {}),
        ("5-8 - N0123456 - Sample One- 4 March 2031 926 PM - hw.ipynb", {"sis": "N0123456"}),
    ],
)
def test_brightspaces_other_names(take, path, ids):
    attempt = take([path])[0]["Sample One_5"]
    assert facts(attempt) == (
        {"brightspace": "5"} | ids,
        datetime(2031, 3, 4, 21, 26),
        ["hw.ipynb"],
    )


def test_brightspace_attempts_with_unreadable_times_are_not_ranked(take):
    paths = [f"5-8 - Sample One - {day} listopada 2031 2126/hw.ipynb" for day in (4, 5)]
    attempts, download = take(paths)
    assert attempts["Sample One_5"].submitted is None
    assert len(download.files.read(attempts["Sample One_5"])) == 2


@given(st.sets(st.text("ab_-. 19(é", min_size=1, max_size=24), min_size=1, max_size=5))
def test_no_file_is_dropped_whatever_its_name(take, stems):
    paths = {f"s{stem}.ipynb" for stem in stems}
    attempts, _ = take(list(paths), "zip")
    assert {entry.path for each in attempts.values() for _, entry in each.files} == paths


METADATA = b"""---
submission_9001:
  :submitters:
  - {":name": Sample One, ":sid": 0012, ":email": one@example.edu}
  - {":name": Sample Two, ":sid": , ":email": two@example.edu}
  :created_at: 2031-03-04 21:26:05.123456789 -08:00
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {score: 1}
three.ipynb:
  :submitters: [{":name": Sample Three, ":sid": none, ":email": three@example.edu}]
  :created_at: 2031-03-04 21:26:05.000000000 Z
submission_9003:
  :submitters: [{":name": Sample Four, ":sid": none, ":email": four@example.edu}]
"""


def test_gradescope_export(take):
    files = {
        "submission_metadata.yml": METADATA,
        "submission_9001/hw.ipynb": b"",
        "three.ipynb": b"",
    }
    attempts, _ = take({f"assignment_7_export/{path}": data for path, data in files.items()}, "zip")
    time = datetime(2031, 3, 4, 21, 26, 5, 123456, timezone(timedelta(hours=-8)))
    assert {label: (each.group, *facts(each)) for label, each in attempts.items()} == {
        "Sample One_0012": (
            "submission_9001",
            {"sis": "0012", "email": "one@example.edu"},
            time,
            ["hw.ipynb"],
        ),
        "two@example.edu": ("submission_9001", {"email": "two@example.edu"}, time, ["hw.ipynb"]),
        "three@example.edu": (
            None,
            {"email": "three@example.edu"},
            datetime(2031, 3, 4, 21, 26, 5, tzinfo=UTC),
            ["three.ipynb"],
        ),
        "four@example.edu": (None, {"email": "four@example.edu"}, None, []),
    }
    with pytest.raises(UserError, match="damaged"):
        take(files | {"submission_metadata.yml": b"a: ["})


@pytest.mark.parametrize("assignment", ["least_squares", "ps1"])
def test_nbgrader_course_with_a_whole_term(take, assignment):
    attempts, download = take(
        {
            "source/ps1/least_squares.ipynb": b"",
            f"submitted/one/{assignment}/least_squares.ipynb": b"",
            f"submitted/one/{assignment}/timestamp.txt": b"2031-03-04 21:26:05.123456 UTC\n",
            "submitted/one/ridge/ridge.ipynb": b"",
            "submitted/one/ridge/timestamp.txt": b"2031-04-04 21:26:05",
            "submitted/two/ridge/ridge.ipynb": b"",
        }
    )
    time = datetime(2031, 3, 4, 21, 26, 5, 123456, UTC)
    assert [facts(a) for a in attempts.values()] == [
        ({}, time, [f"{assignment}/least_squares.ipynb"])
    ]
    assert any("two has handed in other assignments" in note for note in download.notes)


def test_otter_zips_give_no_time(take, zipped):
    stem = "hw1_2031_11_14T21_26_05_123456"
    inner = {"hw1.ipynb": b"1", "__zip_filename__": b"", ".OTTER_LOG": b"never loaded"}
    for attempts, download in (take({f"{stem}.zip": zipped(inner)}), take(inner, "zip", stem)):
        assert attempts[stem].submitted is None
        assert list(download.files.read(attempts[stem]).values()) == [b"1"]


def test_git_clones(take):
    paths = [
        f"hw1-submissions/hw1-{who}/{file}"
        for who in ("ann", "b-c")
        for file in (".git/hooks/x.py", "hw.ipynb")
    ]
    attempts, download = take(paths)
    assert list(attempts) == ["hw1-ann", "hw1-b-c"]
    assert list(download.files.read(attempts["hw1-ann"])) == ["hw1-ann/hw.ipynb"]
