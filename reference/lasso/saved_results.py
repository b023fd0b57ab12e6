"""The standardized data that the lasso lesson reads instead of computing."""

import pandas as pd

from reference.ridge.saved_results import ROOT, standardized_tables


def tables() -> dict[str, pd.DataFrame]:
    return standardized_tables()


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(ROOT / "assignments/lasso/data" / name, index=False, float_format="%.10g")
