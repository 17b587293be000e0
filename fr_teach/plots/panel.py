"""Axes that behave as matplotlib's do, without two costs that a lab would pay in every frame."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import Transform


class Panel(Axes):
    def set(self, **properties: Any) -> Any:
        """Like `Axes.set`, which first works out the automatic limits that it is to replace."""
        for name, switch in ("xlim", self.set_autoscalex_on), ("ylim", self.set_autoscaley_on):
            if isinstance(limits := properties.get(name), tuple) and None not in limits:
                switch(False)
        return super().set(**properties)

    def _gen_axes_patch(self) -> Rectangle:
        return _WholePanel((0, 0), 1, 1)


class _WholePanel(Rectangle):
    """What each artist is clipped to. A `Rectangle` builds its transform anew for every one."""

    def get_transform(self) -> Transform:
        return self.get_data_transform()
