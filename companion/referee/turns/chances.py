"""Turns signs of trouble into probabilities, with weights that `benchmarks.fit` has fitted."""

import math
import tomllib
from collections.abc import Mapping
from importlib.resources import files

Signs = Mapping[str, float]
"""What speaks for or against something, by name. A sign that is left out counts as 0."""

# Costs overstate how sure they are, so another story counts as if it were this many times nearer.
NEARER = 2.0

FITTED: dict[str, dict[str, float]] = tomllib.loads((files(__package__) / "fitted.toml").read_text("utf-8"))


def chance(weights: Mapping[str, float], signs: Signs) -> float:
    """A logistic model: each sign adds its weight to the logarithm of the odds."""
    log_odds = weights["base"] + sum(weights[name] * value for name, value in signs.items())
    return (1 + math.tanh(log_odds / 2)) / 2
