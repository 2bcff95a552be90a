"""Cuts an object out of a picture from a box, a polygon or a few strokes.

    mask = strokecut.segment(image, box=(x, y, width, height))

A point is (x, y) from the top left. Arrays, and their shapes, are (row, column).
"""

from . import _core
from ._blocks import graph_cut, grid_cut, slic
from ._core import ColourLikelihood, Neighbourhood
from ._grab_cut import (
    GC_BGD,
    GC_EVAL,
    GC_EVAL_FREEZE_MODEL,
    GC_FGD,
    GC_INIT_WITH_MASK,
    GC_INIT_WITH_RECT,
    GC_PR_BGD,
    GC_PR_FGD,
    grabCut,
)
from ._objects import Object, object_ids, segment_objects
from ._options import METHODS, default_options, load_weights
from ._outputs import (
    Outline,
    alpha_matte,
    crop_to_object,
    cut_out,
    on_background,
    outlines,
    overlay,
    run_lengths,
)
from ._predictor import Predictor
from ._random_walker import random_walker
from ._result import Result
from ._seeds import BACKGROUND, FOREGROUND, Seeds
from ._segmenter import Segmenter, segment

__version__: str = _core.version

__all__ = [
    "BACKGROUND",
    "FOREGROUND",
    "GC_BGD",
    "GC_EVAL",
    "GC_EVAL_FREEZE_MODEL",
    "GC_FGD",
    "GC_INIT_WITH_MASK",
    "GC_INIT_WITH_RECT",
    "GC_PR_BGD",
    "GC_PR_FGD",
    "METHODS",
    "ColourLikelihood",
    "Neighbourhood",
    "Object",
    "Outline",
    "Predictor",
    "Result",
    "Seeds",
    "Segmenter",
    "alpha_matte",
    "crop_to_object",
    "cut_out",
    "default_options",
    "grabCut",
    "graph_cut",
    "grid_cut",
    "load_weights",
    "object_ids",
    "on_background",
    "outlines",
    "overlay",
    "random_walker",
    "run_lengths",
    "segment",
    "segment_objects",
    "slic",
]
