import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from scenes import PHOTO, ROOT


@pytest.fixture(scope="session")
def photo():
    return np.asarray(Image.open(PHOTO))


@pytest.fixture
def run(tmp_path):
    """Runs `strokecut` in tmp_path."""
    program = Path(os.environ.get("STROKECUT_COMMAND", ROOT / "build/strokecut"))

    def run(*arguments):
        words = [program, *arguments, "--threads", 1]
        subprocess.run([str(word) for word in words], cwd=tmp_path, check=True)

    return run


@pytest.fixture
def command(run, tmp_path):
    """Runs `strokecut segment` on the photo in tmp_path, and gives the mask."""

    def segment(*arguments):
        run("segment", PHOTO, "-o", "mask.png", *arguments)
        return np.asarray(Image.open(tmp_path / "mask.png"))

    return segment
