"""Chuhe, a xiangqi engine. Start with `Game`, `Engine` and `Limits`."""

from ._native import *  # noqa: F403

# isort: split
from ._lifetimes import Engine as Engine  # type: ignore[assignment]
from ._lifetimes import Session as Session  # type: ignore[assignment]
