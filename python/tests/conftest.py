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
def command(tmp_path):
    """Runs `strokecut segment` on the photo in tmp_path, and gives the mask."""
    program = Path(os.environ.get("STROKECUT_COMMAND", ROOT / "build/strokecut"))

    def run(*arguments):
        words = [program, "segment", PHOTO, "--threads", 1, "-o", "mask.png", *arguments]
        subprocess.run([str(word) for word in words], cwd=tmp_path, check=True)
        return np.asarray(Image.open(tmp_path / "mask.png"))

    return run
