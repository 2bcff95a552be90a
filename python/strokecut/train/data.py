"""All that a run is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .arrays import Rng
from .instances import Instance, read_coco
from .photos import LONGEST_SIDE, Photo, read_regions, read_suite, resized
from .syllabus import Source

# The object network answers alone for a box of fewer pixels.
LEAST_GRAPH_AREA = 90**2

# Of the graph network's photos, where there are suites and COCO files both.
SHARE_OF_SUITES = 0.36


def surroundings(instance: Instance) -> Photo:
    """The object with room round it, at about the size that the graph network works on."""
    left, top, right, bottom = instance.box
    room = max(right - left, bottom - top)
    part = np.s_[max(top - room, 0) : bottom + room, max(left - room, 0) : right + room]
    whole = instance.photo()
    photo = Photo(whole.rgb[part], whole.truth[part])
    return resized(photo, min(1, LONGEST_SIDE / max(photo.truth.shape)))


@dataclass
class Data:
    sources: list[Source] = field(default_factory=list)
    left_out: dict[str, list[Instance]] = field(default_factory=dict)
    large: list[list[Instance]] = field(default_factory=list)  # Of each source that has any.
    objects: list[Photo] = field(default_factory=list)  # From suites, with one object each.
    regions: list[Photo] = field(default_factory=list)  # With many labels each.

    def add_coco(self, path: Path, images: Path, share: float) -> None:
        fitted, self.left_out[path.name] = read_coco(path, images)
        self.sources.append(Source(fitted, share))
        large = [one for one in fitted if np.prod(one.box[2:] - one.box[:2]) > LEAST_GRAPH_AREA]
        if large:
            self.large.append(large)

    def add_suites(self, whole: Sequence[Path], halved: Sequence[Path], out: Path) -> None:
        """The other half of each halved suite is listed in `out`."""
        if any(suite.parent.resolve() == out.resolve() for suite in halved):
            raise ValueError("--out must be another folder than the suites', or it overwrites them")
        suites = [read_suite(suite) for suite in whole] + [read_suite(s, out) for s in halved]
        photos = {paths: photo for suite in suites for paths, photo in suite.items()}.values()
        self.objects += [photo for photo in photos if not photo.many]
        # A photo in a folder of regions has about five maps. The repeats keep the two level.
        self.regions += 5 * [photo for photo in photos if photo.many]

    def add_regions(self, folder: Path) -> None:
        self.regions += read_regions(folder)

    def suits_graph_network(self) -> bool:
        return bool(self.objects or self.large)

    def any_object(self, rng: Rng) -> Photo:
        if not self.large or (self.objects and rng.random() < SHARE_OF_SUITES):
            return self.objects[rng.integers(len(self.objects))]
        counts = np.cumsum([len(instances) for instances in self.large])
        index = rng.integers(counts[-1])
        source = np.searchsorted(counts, index, "right")
        return surroundings(self.large[source][index - counts[source]])

    def any_outline(self, rng: Rng) -> Photo:
        """COCO's polygons are too coarse to teach single pixels, so suites come first."""
        return (
            self.objects[rng.integers(len(self.objects))] if self.objects else self.any_object(rng)
        )
