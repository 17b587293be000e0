"""Axes that behave as matplotlib's do, without some costs that a lab would pay in every frame."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import Transform

from fr_teach.plots.style import STYLE


class Panel(Axes):
    _fitted_to: Any = None

    def set(self, **properties: Any) -> Any:
        """Like `Axes.set`, which works out automatic limits first, and redoes what is unchanged."""
        for name, switch in ("xlim", self.set_autoscalex_on), ("ylim", self.set_autoscaley_on):
            if isinstance(limits := properties.get(name), tuple) and None not in limits:
                switch(False)
        for name in "xlim", "ylim", "xlabel", "ylabel":
            wanted = properties.get(name)
            if isinstance(wanted, tuple | str) and wanted == getattr(self, f"get_{name}")():
                del properties[name]
        return super().set(**properties)

    def fit_box(self) -> None:
        """`apply_aspect`, if anything that it depends on has changed."""
        if self._shape() != self._fitted_to:
            self.apply_aspect()
            self._fitted_to = self._shape()

    def _shape(self) -> tuple[Any, ...]:
        return self.get_aspect(), self.get_box_aspect(), self.viewLim.get_points().tolist()

    def data(self) -> list[Artist]:
        """Everything drawn on the panel, without its axes, title and legend."""
        return list(self._children)  # type: ignore[attr-defined]

    def wipe(self) -> None:
        """Like `clear`, but it keeps the ticks, labels and legend, which are slow to make."""
        for artist in self.data():
            artist.remove()
        self.containers.clear()
        self.title.set_text("")
        self.dataLim.set_points(np.array([[np.inf, np.inf], [-np.inf, -np.inf]]))
        self.ignore_existing_data_limits = True
        self.set_autoscale_on(True)
        # `set_prop_cycle` would check every colour again.
        for source in self._get_lines, self._get_patches_for_fill:  # type: ignore[attr-defined]
            source.set_prop_cycle(STYLE["axes.prop_cycle"])

    def _gen_axes_patch(self) -> Rectangle:
        return _WholePanel((0, 0), 1, 1)


class _WholePanel(Rectangle):
    """What each artist is clipped to. A `Rectangle` builds its transform anew for every one."""

    def get_transform(self) -> Transform:
        return self.get_data_transform()
