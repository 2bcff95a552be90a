"""Type names that the trainer's modules share."""

from typing import Any

import numpy as np

Array = Any  # Of numpy, whose shapes and types the names and comments give.
Rng = np.random.Generator
