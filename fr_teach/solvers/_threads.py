"""Share blocks of probes among the cores.

BLAS spreads only the matrix products over its threads. Giving each thread a block of its own
spreads the entry-by-entry work too, which is nearly half of a step.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

from fr_teach.checks import Array

LEAST_WORK = 4_000_000  # multiplications in a thread's product; with fewer, threads only queue

_blas = ThreadpoolController().select(user_api="blas")
_in_use = Lock()  # BLAS has one thread count for the whole process
_set_aside: list[int] = []  # the counts that it had, while it is kept to one thread


def run_in_blocks(work: Callable[[Array], None], rows: Array, most: int, row_cost: int) -> None:
    """Call `work` on blocks of at most `most` rows, using as many threads as BLAS would."""
    if not rows.size:
        return
    threads = min(_set_aside.copy() or _thread_counts(), default=1)
    threads = max(min(threads, rows.size, rows.size * row_cost // LEAST_WORK), 1)
    count = threads * -(-rows.size // (threads * max(most, 1)))
    blocks = np.array_split(rows, min(count, rows.size)) if count > 1 else [rows]
    with one_blas_thread():
        if threads == 1:
            list(map(work, blocks))
        else:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(work, blocks))


@contextmanager
def one_blas_thread(*, when: bool = True) -> Iterator[None]:
    """Keep BLAS on one thread, unless someone else is already doing so.

    After each product, BLAS's other threads spin for some 30 ms, on cores that others could use.
    """
    if not when or not _in_use.acquire(blocking=False):
        yield
        return
    try:
        _set_aside[:] = _thread_counts()
        for library in _blas.lib_controllers:  # `_blas.limit` takes several times as long
            library.set_num_threads(1)
        yield
    finally:
        for library, count in zip(_blas.lib_controllers, _set_aside, strict=True):
            library.set_num_threads(count)
        _set_aside.clear()
        _in_use.release()


def _thread_counts() -> list[int]:
    return [library.num_threads for library in _blas.lib_controllers]
