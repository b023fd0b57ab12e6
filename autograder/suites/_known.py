"""The data sets, and R's results on them, from datasets/known_values.json."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

DATASETS = Path(__file__).resolve().parents[2] / "datasets"


@dataclass(frozen=True)
class Entry:
    X: np.ndarray  # in original units
    y: np.ndarray
    values: dict[str, Any]  # lists have become arrays
    params: dict[str, Any]


@cache
def entries() -> dict[str, Any]:
    return json.loads((DATASETS / "known_values.json").read_bytes())["entries"]


@cache
def _table(dataset: str) -> pd.DataFrame:
    files = [DATASETS / f"{name}.csv" for name in dataset.split("+")]
    table = pd.concat([pd.read_csv(file) for file in files], axis=1)
    if dataset == "credit":
        table = pd.get_dummies(table, prefix_sep="").rename(columns=lambda c: c.replace(" ", ""))
    return table


def from_r(key: str) -> Entry:
    entry = entries()[key]
    table = _table(entry["dataset"])
    return Entry(
        X=table[entry["predictors"]].to_numpy(float),
        y=table[entry["response"]].to_numpy(float),
        values={
            k: np.array(v, float) if isinstance(v, list) else v for k, v in entry["values"].items()
        },
        params=entry.get("params", {}),
    )
