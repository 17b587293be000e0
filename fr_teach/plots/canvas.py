"""A figure that is built once and redrawn quickly."""

import io
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from PIL import Image, ImageDraw, ImageFont, ImageOps

from fr_teach import privacy
from fr_teach.plots import lettering
from fr_teach.plots.names import FONT
from fr_teach.plots.panel import Panel
from fr_teach.plots.photo import Photo
from fr_teach.plots.style import STYLE, WIDTH

BACKGROUNDS_KEPT = 6


@dataclass(repr=False)
class Picture:
    """A finished picture with a sentence that describes it. It shows itself in a notebook."""

    png: bytes
    sentence: str

    def __repr__(self) -> str:
        return self.sentence

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = privacy.picture_output(self.png, self.sentence)
        return data, {"image/png": {"alt": self.sentence}} if "image/png" in data else {}


class Canvas:
    """Panels to draw on with ordinary matplotlib calls, frame after frame.

    Ticks, axis labels and legends take most of the time in a redraw, and seldom change. They are
    kept as a background, and only the data and the titles are painted afresh. So fixed limits
    make a fast lab, as well as a steady one. Colour bars and twin axes are not supported.

    Parameters
    ----------
    panels : a mosaic such as "ab" or "ab;cc". A drawing gets the axes in alphabetical order.
    widths, heights : the relative sizes of the columns and rows
    height : of the whole figure, in inches
    """

    def __init__(
        self,
        panels: str = "a",
        *,
        widths: Sequence[float] | None = None,
        heights: Sequence[float] | None = None,
        height: float = 3.0,
    ) -> None:
        with matplotlib.style.context(["default", STYLE]):
            self.figure = Figure(figsize=(WIDTH, height))
            mosaic = self.figure.subplot_mosaic(
                panels, width_ratios=widths, height_ratios=heights, subplot_kw={"axes_class": Panel}
            )
        self.axes: list[Any] = [mosaic[name] for name in sorted(mosaic)]
        self._agg = FigureCanvasAgg(self.figure)
        self._backgrounds: dict[str, Any] = {}

    def paint(self, draw: Callable[..., object], reuse: Image.Image | None = None) -> Image.Image:
        """Wipe the last frame's data, call `draw(*axes)`, and return the new frame.

        It is quicker to `reuse` the memory of an earlier frame that is no longer needed.
        """
        for ax in self.axes:
            ax.wipe()
        draw(*self.axes)
        self._restore_background(repr([_frame(ax) for ax in self.axes]))
        photos, texts = [], []  # Pillow paints these faster
        for ax in self.axes:
            ax.fit_box()
            data, titles = ax.data(), [ax.title] if ax.title.get_text() else []
            for artist in sorted(data + titles, key=Artist.get_zorder):
                if isinstance(artist, Text) and lettering.is_plain(artist):
                    texts.append(artist)
                elif isinstance(artist, Photo) and len(data) == 1 and artist.fills_its_axes():
                    photos.append(artist)
                else:
                    ax.draw_artist(artist)
        pixels = self._agg.buffer_rgba()
        frame = reuse or Image.new("RGB", pixels.shape[1::-1])
        frame.frombytes(pixels, "raw", "RGBX")
        for photo in photos:
            grey, left, bottom = photo.scaled()
            frame.paste(grey, (left, frame.height - bottom - grey.height))
        for text in texts:
            lettering.write(frame, text, self.figure.dpi)
        return frame

    def _restore_background(self, key: str) -> None:
        if key in self._backgrounds:
            self._agg.restore_region(self._backgrounds[key])
            return
        if not self._backgrounds:  # lay the panels out once, so that they never jump
            self.figure.draw_without_rendering()
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
        shown = [
            artist for ax in self.axes for artist in [*ax.data(), ax.title] if artist.get_visible()
        ]
        for artist in shown:
            artist.set_visible(False)
        self._agg.draw()
        for artist in shown:
            artist.set_visible(True)
        if len(self._backgrounds) == BACKGROUNDS_KEPT:
            del self._backgrounds[next(iter(self._backgrounds))]
        self._backgrounds[key] = self._agg.copy_from_bbox(self.figure.bbox)


def still(frame: Image.Image, sentence: str, caption: Sequence[str] = ()) -> Picture:
    """A frame as a small PNG for saving, with the lines of `caption` written under it."""
    lines = [line for text in caption for line in textwrap.wrap(text, 116)]
    page = ImageOps.expand(frame, (0, 0, 0, 19 * len(lines) + 6), "white")
    font = ImageFont.truetype(findfont(FONT), 14)
    for row, line in enumerate(lines):
        ImageDraw.Draw(page).text((8, frame.height + 19 * row), line, "#333333", font)
    png = io.BytesIO()
    page.quantize(method=Image.Quantize.MAXCOVERAGE).save(png, "png")
    return Picture(png.getvalue(), sentence)


def _frame(ax: Axes) -> list[Any]:
    """Everything about a panel that its background shows."""
    legend = ax.get_legend()
    look: list[Any] = [ax.axison, ax.get_aspect(), legend and [t.get_text() for t in legend.texts]]
    if ax.axison:
        look += [ax.get_xlim(), ax.get_ylim()]
        for axis in ax.xaxis, ax.yaxis:
            look += [axis.get_scale(), axis.get_label_text()]
            if hasattr(ticks := axis.get_major_locator(), "locs"):  # ticks that were set by hand
                look += [
                    list(ticks.locs),
                    [axis.get_major_formatter()(x, i) for i, x in enumerate(ticks.locs)],
                ]
    return look
