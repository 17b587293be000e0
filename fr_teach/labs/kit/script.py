"""Write a lab's present setting as a script that prints its accuracy, with public names only."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np
from sklearn.pipeline import Pipeline

import fr_teach as fr
from fr_teach.labs.kit.cache import cached


def script(
    faces: fr.FaceSet,
    per_person: int,
    *models: Any,
    prepare: str = "",
    flat: bool = False,
    seed: int = 0,
) -> str:
    """Load `faces`, run the line `prepare`, split, and print each model's accuracy.

    A model is an estimator, or a list of the steps of a pipeline. If `flat`, it is given rows.
    """
    writer = SourceWriter()
    body = [loading(faces), *filter(None, [prepare])]
    body.append(
        f"train, test = faces.split(per_person={per_person}{f', seed={seed}' * bool(seed)})"
    )
    train, test = (f"{x}.images" + f".reshape(len({x}), -1)" * flat for x in ("train", "test"))
    for model in models:
        body += [
            f"model = {writer.pipeline(model) if isinstance(model, list) else writer.text(model)}",
            f"model.fit({train}, train.labels)",
            f'print(f"{{model.score({test}, test.labels):.1%}}")',
        ]
    imports = sorted(writer.imports, key=lambda line: (line.startswith("from"), line))
    return "\n\n".join(["\n".join(imports), *writer.definitions.values(), "\n".join(body)]) + "\n"


class SourceWriter:
    """Turns objects into Python text, and gathers the imports and definitions that it needs."""

    def __init__(self) -> None:
        self.imports = {"import fr_teach as fr"}
        self.definitions: dict[str, str] = {}

    def text(self, value: Any) -> str:
        """An expression that makes `value`."""
        if isinstance(value, float | np.floating):
            return repr(float(f"{value:.7g}"))  # a slider gives 0.010000000000000002
        if value is None or isinstance(value, int | str | np.integer):
            return repr(value.item() if isinstance(value, np.integer) else value)
        if isinstance(value, tuple | list):
            items = ", ".join(map(self.text, value))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if isinstance(value, dict):
            return f"{{{', '.join(f'{key!r}: {self.text(item)}' for key, item in value.items())}}}"
        if isinstance(value, Pipeline):
            return self.pipeline([value])
        if isinstance(value, partial):
            return self._call(partial, value.func, *value.args, **value.keywords)
        if hasattr(value, "get_params") and not isinstance(value, type):
            defaults = inspect.signature(type(value)).parameters
            given = value.get_params(deep=False).items()
            changed = {key: x for key, x in given if repr(x) != repr(defaults[key].default)}
            return self._call(type(value), **changed)
        if hasattr(value, "__name__"):
            return self._name(value)
        return self._missing(f"your_{type(value).__name__.lower()}")  # an array may be a picture

    def pipeline(self, steps: list[Any]) -> str:
        """An expression that chains the steps."""
        self.imports.add("from sklearn.pipeline import make_pipeline")
        texts = list(map(self.text, _flattened(steps)))
        if len(line := ", ".join(texts)) > 70:
            line = "\n" + "".join(f"    {text},\n" for text in texts)
        return f"make_pipeline({line})"

    def _call(self, function: Any, /, *arguments: Any, **options: Any) -> str:
        parts = [*map(self.text, arguments), *(f"{k}={self.text(v)}" for k, v in options.items())]
        return f"{self._name(function)}({', '.join(parts)})"

    def _name(self, thing: Any) -> str:
        """The name of a function or class, which is imported or, if it is the user's, copied."""
        name, path = thing.__name__, getattr(thing, "__module__", "numpy").split(".")
        if getattr(fr, name, None) is thing:
            return f"fr.{name}"
        for module in (".".join(path[:end]) for end in range(1, len(path) + 1)):
            if module != "__main__" and getattr(sys.modules.get(module), name, None) is thing:
                self.imports.add(f"from {module} import {name}")
                return name
        if name not in self.definitions:
            try:
                source = _source(thing)
            except AttributeError, OSError, SyntaxError, ValueError:
                return self._missing(name if name.isidentifier() else "your_function")
            self.definitions[name] = ""  # it may call itself
            self._bind_what_it_uses(thing)
            del self.definitions[name]
            if not name.isidentifier():
                return source
            self.definitions[name] = source
        return name

    def _bind_what_it_uses(self, function: Any) -> None:
        known = function.__globals__ | inspect.getclosurevars(function).nonlocals
        nodes = list(ast.walk(ast.parse(_source(function))))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        for name in sorted(names & known.keys() - set(function.__code__.co_varnames)):
            if inspect.ismodule(value := known[name]):
                self.imports.add(f"import {value.__name__} as {name}")
            elif not (callable(value) or isinstance(value, int | float)):
                self._missing(name)  # it may hold pictures or names
            elif (text := self.text(value)) != name:
                self.definitions[name] = f"{name} = {text}"

    def _missing(self, name: str) -> str:
        self.definitions[name] = f"# First define {name}, as you did for the lab."
        return name


def _source(function: Any) -> str:
    """The text of a function. A lambda has to be the only one on its line."""
    source = textwrap.dedent(inspect.getsource(function.__code__))
    if function.__name__ != "<lambda>":
        return source.rstrip()
    (found,) = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Lambda))
    return ast.unparse(found)


def _flattened(steps: list[Any]) -> Iterator[Any]:
    for step in steps:
        yield from _flattened([s for _, s in step.steps]) if isinstance(step, Pipeline) else [step]


def loading(faces: fr.FaceSet) -> str:
    """The line that makes one of the package's sets. Of any other, it gives only the size."""
    n, people, size = len(faces), len(faces.people), faces.images.shape[1:]
    calls = {
        "ORL": "fr.load_orl()" + f".first_people({people})" * (people != 40),
        "Light stage (synthetic)": f"fr.light_stage({people}, {n // people}, size={size})",
    }
    with suppress(KeyError, ValueError):  # another name, or more than the package can supply
        if _checksum_of_call(calls[faces.name]) == _checksum(faces):
            return f"faces = {calls[faces.name]}"
    return f"# First load your set as `faces`, as you did for the lab: {n} images, {people} people."


@cached(8)
def _checksum_of_call(call: str) -> tuple:
    return _checksum(eval(call, {"fr": fr}))


def _checksum(faces: fr.FaceSet) -> tuple:
    return faces.images.shape, crc32(np.ascontiguousarray(faces.images)), faces.labels.tolist()
