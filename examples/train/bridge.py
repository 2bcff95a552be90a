"""The library's own superpixels, cues and diffusions, through bridge.cpp."""

import ctypes
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # Of numpy, whose shapes and types the names and comments give.

UNMARKED = 255
NODE_CUES, EDGE_CUES, PROMPT_CUES, PIXEL_CUES, LANES, CHANNELS = 20, 24, 30, 16, 16, 48


@dataclass
class Prompt:
    """A prompt on a picture's cells, and the label whose mask is wanted."""

    marks: Array  # Label ids, or UNMARKED.
    polygon: Array | None = None
    previous: Array | None = None
    label: int = 1


class RawPrompt(ctypes.Structure):
    _fields_ = [
        ("marks", ctypes.c_void_p),
        ("previous", ctypes.c_void_p),
        ("polygon", ctypes.c_void_p),
        ("corners", ctypes.c_int),
        ("label", ctypes.c_int),
    ]


def address(array: Array | None, dtype: type) -> ctypes.c_void_p:
    if array is None:
        return ctypes.c_void_p()
    if array.dtype != dtype or not array.flags.c_contiguous:
        raise TypeError(f"the bridge needs a contiguous array of {dtype.__name__}")
    return ctypes.c_void_p(array.ctypes.data)


def floats(array: Array) -> ctypes.c_void_p:
    return address(array, np.float32)


def raw(prompt: Prompt) -> Any:
    corners = 0 if prompt.polygon is None else len(prompt.polygon)
    marks, previous = address(prompt.marks, np.uint8), address(prompt.previous, np.uint8)
    polygon = address(prompt.polygon, np.int32)
    return ctypes.byref(RawPrompt(marks, previous, polygon, corners, prompt.label))


def load_bridge(path: Path) -> ctypes.CDLL:
    bridge = ctypes.CDLL(str(path.resolve()))
    bridge.picture_new.restype = ctypes.c_void_p
    return bridge


class Picture:
    """An image as Fusion prepares it: shrunk to `cells`, and divided into superpixels."""

    def __init__(self, bridge: ctypes.CDLL, rgb: Array, cells: int, superpixels: int) -> None:
        self.bridge = bridge
        rgb, counts = np.ascontiguousarray(rgb), np.zeros(4, np.int32)
        arguments = rgb.shape[1], rgb.shape[0], cells, superpixels, address(counts, np.int32)
        self.handle = ctypes.c_void_p(bridge.picture_new(address(rgb, np.uint8), *arguments))
        self.nodes, self.edges, width, height = counts.tolist()
        self.lab = np.empty((height, width, 3), np.float32)
        self.node_of_cell = np.empty((height, width), np.int32)
        bridge.picture_cells(self.handle, floats(self.lab), address(self.node_of_cell, np.int32))
        self.centres = np.empty((self.nodes, 2), np.float32)
        self.masses = np.empty(self.nodes, np.float32)
        self.node_cues = np.empty((self.nodes, NODE_CUES), np.float32)
        bridge.picture_nodes(self.handle, *map(floats, (self.centres, self.masses, self.node_cues)))
        self.ends = np.empty((self.edges, 2), np.int32)
        self.edge_cues = np.empty((self.edges, EDGE_CUES), np.float32)
        bridge.picture_edges(self.handle, address(self.ends, np.int32), floats(self.edge_cues))
        self.conductance_gradient = np.zeros((self.edges, LANES), np.float32)

    def __del__(self) -> None:
        self.bridge.picture_delete(self.handle)

    def factorise(self, conductances: Array) -> None:
        self.bridge.picture_factorise(self.handle, floats(conductances))

    def spread(self, messages: Array, heard: Array) -> None:
        """The first two packs of channels by diffusion, and a third, if any, over the palette."""
        self.bridge.picture_spread(self.handle, heard.shape[1], floats(messages), floats(heard))

    def spread_back(self, heard: Array, heard_gradient: Array, message_gradient: Array) -> None:
        """Fills `message_gradient`, and adds to `conductance_gradient`."""
        arrays = heard, heard_gradient, message_gradient, self.conductance_gradient
        self.bridge.picture_spread_back(self.handle, heard.shape[1], *map(floats, arrays))

    def prompt_cues(self, prompt: Prompt, truth: Array) -> tuple[Array, Array]:
        """The cues, and each node's shares of unmarked 0, unmarked 1, seeded 0 and seeded 1."""
        cues = np.empty((self.nodes, PROMPT_CUES), np.float32)
        tallies = np.empty((self.nodes, 4), np.float32)
        arguments = raw(prompt), address(truth, np.uint8), floats(cues), floats(tallies)
        self.bridge.picture_prompt_cues(self.handle, *arguments)
        return cues, tallies

    def pixel_cues(self, prompt: Prompt, logits: Array) -> tuple[Array, Array]:
        """The cues and flat indices of the cells that the nodes' logits leave open."""
        cues = np.empty((self.node_of_cell.size, PIXEL_CUES), np.float32)
        indices = np.empty(self.node_of_cell.size, np.int32)
        arguments = raw(prompt), floats(logits), floats(cues), address(indices, np.int32)
        count = self.bridge.picture_pixel_cues(self.handle, *arguments)
        return cues[:count], indices[:count]
