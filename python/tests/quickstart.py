"""Cuts out the cup. Run it in a folder that holds coffee.npy. It needs only numpy."""

import numpy as np

import strokecut

image = np.load("coffee.npy")
mask = strokecut.segment(image, box=(65, 8, 425, 388))
assert mask[150, 290] and not mask[20, 80]

segmenter = strokecut.Segmenter(image)
seeds = strokecut.Seeds(image.shape)
seeds.set_region((65, 8, 425, 388))
result = segmenter.run(seeds)
seeds.add_click(strokecut.BACKGROUND, (290, 150))
assert not segmenter.refine(seeds, result).mask[150, 290]
print("strokecut", strokecut.__version__, "from", strokecut.__file__)
