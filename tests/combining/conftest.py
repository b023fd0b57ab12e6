import pytest

from ridgeline.freeze.load import load_exam
from support import copy_course


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("combining"), ["ridge", "lasso", "model_selection"])


@pytest.fixture
def with_settings(starter):
    """with_settings(lines, set_name) gives the set and its exam, with more in its set.toml."""
    before = {each.settings_file: each.settings_file.read_text("utf-8") for each in starter.sets()}

    def change(lines, name="ridge"):
        path = starter.root / "assignments" / name / "set.toml"
        path.write_text(f"{before[path]}{lines}\n", encoding="utf-8")
        problem_set = starter.problem_set(name)
        return problem_set, load_exam(problem_set)

    yield change
    for path, text in before.items():
        path.write_text(text, encoding="utf-8")
