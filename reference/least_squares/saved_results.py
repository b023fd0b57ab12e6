"""The tables that the least-squares lesson reads instead of computing."""

from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[2]


def tables() -> dict[str, pd.DataFrame]:
    longley = pd.read_csv(ROOT / "datasets/longley.csv")
    # Whole numbers are saved exactly, and this system would not survive rounding.
    longley["GNPDEFL"] = (10 * longley["GNPDEFL"]).round().astype("int64")
    employment = longley.pop("TOTEMP")
    longley.insert(0, "intercept", 1)
    system = (longley.T @ longley).assign(right_side=longley.T @ employment)
    return {"longley_equations.csv": system.reset_index(drop=True)}


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(
            ROOT / "assignments/least_squares/data" / name, index=False, float_format="%.10g"
        )
