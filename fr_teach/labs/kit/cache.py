"""The one way in which labs remember results.

A cache of anything large belongs to a lab's own function or to an object, and so goes with it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any


class Cache[Result]:
    """A function with its newest results. Unlike `lru_cache`, it can say which it has."""

    def __init__(self, function: Callable[..., Result], size: int, results: dict) -> None:
        self.function, self.size, self.results = function, size, results

    def __get__(self, instance: Any, owner: type) -> Cache[Result]:
        # Each object keeps its own results, and they do not point back at it.
        results = vars(instance).setdefault(f"_{self.function.__name__}_results", {})
        return Cache(partial(self.function, instance), self.size, results)

    def __call__(self, *arguments: Any, **options: Any) -> Result:
        key = *arguments, *options.items()
        if (result := self.get(*key)) is None:
            # A result can be as large as the images, so make room first.
            for old in list(self.results)[::-1][self.size - 1 :]:
                self.results.pop(old, None)
            result = self.results[key] = self.function(*arguments, **options)
        return result

    def get(self, *arguments: Any) -> Result | None:
        """The result for these arguments if it is known, and otherwise None."""
        return self.results.get(arguments)

    def fill(self, settings: tuple, batches: Iterable[Iterable]) -> Iterator[dict[Any, Result]]:
        """Yield {x: function(*settings, x)} as far as it is known, then with each new batch."""
        known = {key[-1]: y for key, y in self.results.copy().items() if key[:-1] == settings}
        yield known
        for batch in batches:
            if new := {x: self(*settings, x) for x in batch if x not in known}:
                yield (known := known | new)


def cached[Result](size: int) -> Callable[[Callable[..., Result]], Cache[Result]]:
    """Decorate a method, or a function inside a lab, so that it keeps `size` results."""
    return lambda function: Cache(function, size, {})
