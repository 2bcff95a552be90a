"""The networks' answers to made-up inputs, which tests/methods/fusion holds the library to."""

import numpy as np
import torch
from torch import Tensor

from .graph_network import GraphNetwork, soft_clusters
from .model import Model
from .object_input import HALF, Window, blank, domes, encode
from .picture import (
    DIFFUSIONS,
    EDGE_FEATURES,
    NODE_FEATURES,
    PIXEL_FEATURES,
    PROMPT_FEATURES,
    Picture,
)
from .unet import SIDE, ObjectNetwork

# Of the board that network_test.cpp builds too.
SQUARES, SQUARE, COLOURS = 4, 5, 3


def made_up_features(items: int, features: int) -> Tensor:
    return torch.sin(0.37 * torch.arange(items)[:, None] + 1.3 * torch.arange(features)) - 1


def board() -> Picture:
    """A few equal squares, with made-up colours and features."""
    nodes, side = np.arange(SQUARES * SQUARES), SQUARES * SQUARE
    pairs = [(n, n + 1) for n in nodes if (n + 1) % SQUARES]
    pairs += [(n, n + SQUARES) for n in nodes[:-SQUARES]]
    return Picture(
        native=None,
        window=(0, 0, side, side),
        lab=(0.1 * made_up_features(side * side, 3) + 0.2).numpy(),
        node_of_pixel=nodes.reshape(SQUARES, SQUARES).repeat(SQUARE, 0).repeat(SQUARE, 1),
        centres=(np.column_stack([nodes % SQUARES, nodes // SQUARES]) * SQUARE + 2).astype("f"),
        masses=np.ones((len(nodes), 1), np.float32),
        node_features=(0.3 * made_up_features(len(nodes), NODE_FEATURES)).numpy(),
        ends=np.array(pairs),
        edge_features=made_up_features(len(pairs), EDGE_FEATURES).numpy(),
    )


def node_logits(network: GraphNetwork) -> Tensor:
    """On the board, with dense solves in place of the library's diffusions."""
    picture = board()
    encoding, nodes = network.encode([picture]), picture.nodes
    ends = torch.eye(nodes, dtype=torch.float64)[torch.from_numpy(picture.ends)]
    incidence = ends[:, 0] - ends[:, 1]
    laplacians = torch.einsum("el,ei,ej->lij", encoding.conductances.double(), incidence, incidence)
    colours = torch.eye(COLOURS)[torch.arange(nodes) % COLOURS]

    def mean_over(groups: Tensor, values: Tensor) -> Tensor:
        return groups @ (groups / groups.sum(0)).T @ values

    def spread(messages: Tensor, by_palette: bool) -> Tensor:
        *diffused, pooled = messages.split(DIFFUSIONS, 1)
        heard = [
            torch.linalg.solve(laplacians + torch.eye(nodes), part.T.double()).T.float()
            for part in diffused
        ]
        if not by_palette:
            return torch.cat([*heard, mean_over(soft_clusters(encoding.keys), pooled)], 1)
        everywhere = pooled[:, 12:].mean(0).expand(nodes, -1)
        return torch.cat([*heard, mean_over(colours, pooled[:, :12]), everywhere], 1)

    features = made_up_features(nodes, PROMPT_FEATURES)
    return network.node_logits(encoding.image_term, features, spread)


def window() -> Window:
    """A disc on stripes, with every kind of prompt, as object_network_test.cpp builds it. The
    window's last eight columns are outside the picture."""
    y, x = np.indices((SIDE, SIDE))
    disc = (x - 44) ** 2 + (y - 50) ** 2 <= 28**2
    rgb = np.dstack([60 + 130 * disc + x // 2, 90 + (x + 2 * y) % 13 * 4, 140 - 70 * disc + y // 3])
    seen = Window(rgb.astype(np.uint8), np.tile(np.arange(HALF) < 44, (HALF, 1)), 1, tight=True)
    seen.region[5:43, 6:40] = seen.foreground[25, 20:23] = seen.background[8, 10] = 1
    seen.previous, seen.hint = blank() - 1, blank() - 1
    seen.previous[15:35, 10:30] = seen.hint[12:36, 14:38] = 1
    boxes = np.array([[30, 60, 80, 90], [20, 20, 21, 21]]) / HALF - 1
    seen.neighbours = domes((boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2)
    return seen


def object_answers(network: ObjectNetwork) -> Tensor:
    """The logits along the window's diagonal, and then those of the IoU and the sizes."""
    planes, detail = (torch.from_numpy(part)[None] for part in encode(window()))
    answer = network(planes.permute(0, 3, 1, 2), detail)
    return torch.cat([answer.logits[0].diagonal(), answer.iou_logit, answer.size_logits[0]])


@torch.no_grad()
def reference_answers(model: Model) -> dict[str, list[float]]:
    pixel_features = made_up_features(SQUARES * SQUARES, PIXEL_FEATURES)
    return {
        "trainer_node_logits": node_logits(model.graph).tolist(),
        "trainer_pixel_logits": model.graph.pixel_logits(pixel_features).tolist(),
        "trainer_object_logits": object_answers(model.object).tolist(),
    }
