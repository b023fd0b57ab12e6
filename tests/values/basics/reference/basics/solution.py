import numpy as np
import pandas as pd


def evens(numbers: list[int]) -> list[int]:
    """Give the even numbers, in their order."""
    return [number for number in numbers if number % 2 == 0]


def total(numbers: tuple[int, ...]) -> int:
    """Give the sum."""
    return sum(numbers)


def longest(words: list[str]) -> str | None:
    """Give the first of the longest words, or None if there are no words."""
    return max(words, key=len, default=None)


def chunks(items: list, size: int = 2) -> list[tuple]:
    """Cut the items into tuples of this size. The last may be shorter."""
    return [tuple(items[start : start + size]) for start in range(0, len(items), size)]


def has_repeats(items: list) -> bool:
    """Say whether any item comes twice."""
    return len(set(items)) != len(items)


def scores(truth, guess):
    """Give a dict with the keys precision and recall."""
    hits = np.sum(truth * guess)
    return {"precision": hits / np.sum(guess), "recall": hits / np.sum(truth)}


def summary(sales: pd.DataFrame) -> pd.DataFrame:
    """Give each shop's lowest and highest price, in the columns low and high."""
    return sales.groupby("shop")["price"].agg(low="min", high="max")
