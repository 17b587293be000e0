"""How much 500 slider moves grow a fresh kernel, for each lab."""

import inspect
import sys
from subprocess import DEVNULL

from common import heading, lab_names, row
from jupyter_client.manager import run_kernel


def move_500_times(name):
    """Runs in the kernel. Prints the megabytes gained by the end, and at most on the way."""
    import numpy as np
    import psutil

    from fr_teach import labs

    lab, rng = getattr(labs, name)(), np.random.default_rng(0)
    sliders = [c for c in lab.controls.values() if hasattr(c, "step") and not c.disabled]
    sizes = [psutil.Process().memory_info().rss / 1e6]
    for move in range(1, 501):
        slider = sliders[rng.integers(len(sliders))]
        position = rng.uniform(slider.min, slider.max)
        slider.value = 10**position if hasattr(slider, "base") else type(slider.value)(position)
        if move % 100 == 0:
            lab.set()  # lets the background work run to its end
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    print(f"{sizes[-1] - sizes[0]:.0f} {max(sizes) - sizes[0]:.0f}")


def growth(name):
    messages = []
    with run_kernel(stderr=DEVNULL) as kernel:
        code = f"{inspect.getsource(move_500_times)}\nmove_500_times({name!r})"
        reply = kernel.execute_interactive(code, output_hook=messages.append)
    assert reply["content"]["status"] == "ok", reply["content"]
    return "".join(m["content"]["text"] for m in messages if m["msg_type"] == "stream").split()[-2:]


if __name__ == "__main__":
    heading("Growth of a kernel in 500 moves to random values", "Lab", "At the end", "At most")
    for name in sys.argv[1:] or lab_names():
        row(f"`{name}`", *(f"{size} MB" for size in growth(name)))
