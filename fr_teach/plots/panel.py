"""Axes that behave as matplotlib's do, without some costs that a lab would pay in every frame."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import Transform

from fr_teach.plots.style import STYLE


class Panel(Axes):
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

    def restart_colours(self) -> None:
        """Like `set_prop_cycle` with the course's colours, which checks each of them again."""
        for source in self._get_lines, self._get_patches_for_fill:  # type: ignore[attr-defined]
            source.set_prop_cycle(STYLE["axes.prop_cycle"])

    def _gen_axes_patch(self) -> Rectangle:
        return _WholePanel((0, 0), 1, 1)


class _WholePanel(Rectangle):
    """What each artist is clipped to. A `Rectangle` builds its transform anew for every one."""

    def get_transform(self) -> Transform:
        return self.get_data_transform()
