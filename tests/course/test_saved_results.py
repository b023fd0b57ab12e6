"""The tables that the lessons read are what the reference computes today."""

import importlib

import pandas as pd
import pytest

from support import CHECKOUT, SETS


@pytest.mark.parametrize("set_name", SETS)
def test_saved_tables_match_their_script(set_name):
    tables = importlib.import_module(f"reference.{set_name}.saved_results").tables()
    folder = CHECKOUT / "assignments" / set_name / "data"
    assert {path.name for path in folder.glob("*.csv")} == set(tables)
    for name, computed in tables.items():
        pd.testing.assert_frame_equal(
            pd.read_csv(folder / name),
            computed.reset_index(drop=True),
            check_dtype=False,
            rtol=1e-6,  # the files keep ten digits, and a degree-9 fit loses some between computers
            atol=1e-9,
            obj=f"{name} (to renew it: python -m reference.{set_name}.saved_results)",
        )
