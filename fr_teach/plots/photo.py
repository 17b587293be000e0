"""A grey image as a matplotlib artist that draws in a fraction of the time of `imshow`'s."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import NoNorm
from matplotlib.image import AxesImage
from matplotlib.transforms import Bbox
from PIL import Image

from fr_teach.checks import Array


class Photo(AxesImage):
    """Fills its axes as `imshow` would, with 0 as black and 1 as white. Pillow does the scaling."""

    def __init__(self, ax: Axes, image: Array) -> None:
        super().__init__(ax, cmap="gray", norm=NoNorm(), origin="upper")
        self.set_data((np.clip(image, 0, 1) * 255).astype(np.uint8))
        height, width = image.shape
        self._extent = left, right, bottom, top = -0.5, width - 0.5, height - 0.5, -0.5
        ax.update_datalim([(left, bottom), (right, top)])
        self.sticky_edges.x[:], self.sticky_edges.y[:] = (left, right), (bottom, top)
        if (ax.get_xlim(), ax.get_ylim()) != ((left, right), (bottom, top)):
            self.set_extent(self._extent)  # slow, and needless where the last frame was alike
        self.set_clip_box(ax.bbox)
        ax.set_aspect("equal")

    def make_image(self, renderer: Any, magnification: float = 1, unsampled: bool = False) -> Any:
        """The pixels as they go on the page, bottom row first, and where they go."""
        place: Bbox = self.get_window_extent()
        left, bottom, right, top = np.multiply(place.extents, magnification).round().astype(int)
        upright = left < right and bottom < top
        if unsampled or not upright or place.width > self.axes.bbox.width + 1:
            return super().make_image(renderer, magnification, unsampled)  # flipped, or zoomed in
        grey = Image.fromarray(np.asarray(self.get_array())[::-1])
        blocky = grey.height < 40  # a thumbnail should show its pixels
        method = Image.Resampling.NEAREST if blocky else Image.Resampling.BILINEAR
        pixels = np.array(grey.resize((right - left, top - bottom), method).convert("RGBA"))
        return pixels, left / magnification, bottom / magnification, None
