"""`python check.py` and `pytest`, in an unzipped release."""

import shutil

import nbformat
import pytest

from support import notebook, solved

NOTEBOOK, SCRIPT = "least_squares.ipynb", "least_squares.py"


@pytest.fixture
def check(laptop, folder):
    return lambda *arguments, **variables: laptop.run(folder, "check.py", *arguments, **variables)


def test_blank_work_lists_everything_on_any_console(check, exam):
    done = check(PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (1, "")
    assert all(f"○ {name}: not attempted" in done.stdout for name in exam.automatic_points)
    assert all(f"○ {name}: not answered" in done.stdout for name in exam.written)
    assert "hidden cases" in done.stdout and done.stdout.rstrip().endswith(NOTEBOOK)


def test_what_works_only_in_the_live_kernel_is_caught(check, folder):
    broken = "def predict(X, w, b):\n    return deleted_helper(X, w) + b"
    (folder / NOTEBOOK).write_bytes(notebook(*solved(predict=broken)))
    done = check()
    assert done.returncode == 1
    assert "✗ predict" in done.stdout and "deleted_helper" in done.stdout
    assert "mend the helper first" in done.stdout and "✓ r_squared" in done.stdout


def test_what_only_the_students_machine_has_fails_the_check(check, folder, tmp_path):
    (tmp_path / "one.txt").write_text("1")
    cells = solved(
        predict="import yaml\ndef predict(X, w, b):\n    return X @ w + b * yaml.safe_load('1')",
        r_squared=f"one = np.loadtxt({str(tmp_path / 'one.txt')!r})\n"
        "def r_squared(y, y_hat):\n    return one - np.mean((y - y_hat) ** 2) / np.var(y)",
        answer_disp_alone_t="import os\nanswer_disp_alone_t = os.mkdir('out') or 1",
        answer_heavy_r_squared="import pandas as pd, tempfile\ntempfile.TemporaryFile()\n"
        "answer_heavy_r_squared = pd.read_csv('data/mtcars.csv').plot().get_xlim()[0]",
    )
    (folder / NOTEBOOK).write_bytes(notebook(*cells))
    done = check()
    assert done.returncode == 1
    assert "✗ predict" in done.stdout and "The grader does not have yaml" in done.stdout
    assert "✗ r_squared" in done.stdout and "no files but the set's own" in done.stdout
    assert "cannot make folders" in done.stdout and "✓ answer_heavy_r_squared" in done.stdout


def test_the_one_file_with_answers_is_checked_whatever_its_name(check, folder, complete):
    nbformat.write(complete, folder / "least_squares (1).ipynb")
    done = check()
    assert done.returncode == 0 and done.stdout.rstrip().endswith("least_squares (1).ipynb")


def test_two_files_with_answers_need_a_choice(check, folder, complete):
    nbformat.write(complete, folder / NOTEBOOK)
    script = (folder / SCRIPT).read_text(encoding="utf-8")
    (folder / SCRIPT).write_text(script.replace("Replace this line", "It bends."), encoding="utf-8")
    done = check()
    assert done.returncode == 2 and f"{NOTEBOOK} and {SCRIPT} each hold answers" in done.stderr
    done = check(NOTEBOOK)
    assert done.returncode == 0 and f"not to be handed in: the answers in {SCRIPT}" in done.stdout


def test_a_module_of_the_students_own_must_be_handed_in_too(check, folder):
    (folder / "mine.py").write_text("def predict(X, w, b):\n    return b + X.dot(w)")
    (folder / NOTEBOOK).write_bytes(notebook(*solved(predict="from mine import predict")))
    done = check()
    assert done.returncode == 0 and "It imports mine.py, so hand them in together" in done.stdout


def test_a_damaged_or_missing_file_is_named(check, folder):
    (folder / NOTEBOOK).write_bytes((folder / NOTEBOOK).read_bytes()[:500])
    for arguments, message in [((), "cut short"), (("nowhere.ipynb",), "no file nowhere.ipynb")]:
        done = check(*arguments)
        assert done.returncode == 2 and message in done.stderr


def test_pytest_checks_the_script(laptop, folder, exam):
    with (folder / SCRIPT).open("a", encoding="utf-8") as script:
        script.write("\n\n".join(solved(r_squared="def r_squared(y, y_hat):\n    return 0.5")))
    done = laptop.run(folder, "-m", "pytest", "-q", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert f"1 failed, {len(exam.automatic_points) - 1} passed" in done.stdout
    assert f"[{SCRIPT}-r_squared]" in done.stdout and "Try it on" in done.stdout


def test_the_whole_folder_can_be_handed_in(folder, complete, grade, exam):
    nbformat.write(complete, folder / NOTEBOOK)
    paths = [path for path in folder.rglob("*") if path.is_file()]
    result = grade({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
    assert result.total == sum(exam.automatic_points.values())


def test_the_colab_cell_unpacks_the_zip(laptop, folder, blank, tmp_path):
    (setup,) = [cell.source for cell in blank.cells if cell.metadata.ridgeline.role == "setup"]
    content = tmp_path / "content"
    (content / "google" / "colab").mkdir(parents=True)
    (content / "google/colab/files.py").write_text("def upload(): return {'set (1).zip': b''}")
    shutil.make_archive(content / "set (1)", "zip", folder.parent, folder.name)
    lesson = "from check import check\ncheck('answer_disp_alone_t')\nopen('data/mtcars.csv')"
    done = laptop.run(content, "-c", f"import google.colab\n{setup}\n{lesson}")
    assert done.returncode == 0 and "not attempted" in done.stdout
