"""The methods, and their options."""

import os
from pathlib import Path
from typing import Any

from . import _core

METHODS: tuple[str, ...] = _core.method_names
"""The names that `method` takes. The first is the default."""


def load_weights(path: str | os.PathLike[str]) -> _core.Weights:
    """Reads the trainer's file once, for Fusion's option `weights` on many images."""
    try:
        return _core.Weights.read(Path(path).read_bytes())
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def default_options(method: str = METHODS[0], *, paper: bool = False) -> dict[str, Any]:
    """Every option of a method with its default, or with its value in the method's paper."""
    return to_options(method, paper, {}).as_dict()


def to_options(method: str, paper: bool, changes: dict[str, Any]) -> _core.Options:
    if not isinstance(method, str):
        raise TypeError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    if isinstance(changes.get("weights"), str | os.PathLike):
        changes = changes | {"weights": load_weights(changes["weights"])}
    return _core.Options.make(method, bool(paper), changes)
