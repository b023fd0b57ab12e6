import inspect

import numpy as np

from ridgeline.freeze.snippets import stub


def fit(
    design: np.ndarray, response: np.ndarray, *, penalty: float = 1.0, tolerance: float = 1e-10
) -> tuple[np.ndarray, float]:  # a secret
    """Fit it."""
    return design, len("a secret")


def test_a_long_signature_is_wrapped_and_keeps_its_meaning():
    source, names = stub(fit), {"np": np}
    exec(source, names)
    assert inspect.signature(names["fit"]) == inspect.signature(fit)
    assert max(map(len, source.splitlines())) <= 100
    assert "secret" not in source
