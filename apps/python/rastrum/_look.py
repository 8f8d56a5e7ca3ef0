"""Spells the keywords of a picture as the options of the command line, which the native half checks."""

import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np

from . import _arrays, _native
from ._arrays import Color, Path


class Look(TypedDict, total=False):
    """The keywords that `render` and `write_data_set` share. None stands for the default."""

    quality: Literal["draft", "standard", "high"] | None
    background: Color | None
    ground: bool | None
    color: Color | None
    edges: bool | Color | None
    outline: bool | Color | None
    shading: Literal["pbr", "half-lambert", "unlit", "normals"] | None
    msaa: Literal[1, 4] | None
    environment: Path | None
    environment_rotation: float | None
    light: str | Sequence[Any] | Mapping[str, Any] | np.ndarray[Any, Any] | None
    ambient: float | None
    no_scene_lights: bool | None
    exposure: float | None
    tonemap: Literal["neutral", "aces", "none"] | None
    point_size: float | None
    line_width: float | None
    section: str | None
    variant: int | str | None
    animation: int | str | None
    time: float | None


def job(look: Mapping[str, Any]) -> _native.Job:
    options: list[tuple[str, str]] = []
    environment = None
    for name, value in look.items():
        if name not in Look.__annotations__:
            raise TypeError(f"there is no keyword {name!r}: the look has {', '.join(Look.__annotations__)}")
        if value is None:
            continue
        if name in ("ground", "no_scene_lights") or (
            name in ("edges", "outline") and isinstance(value, bool | np.bool_)
        ):
            options += [(name, "")] if value else []
        elif name in ("background", "color", "edges", "outline"):
            options.append((name, _color(name, value)))
        elif name == "light":
            options += [(name, light) for light in _lights(value)]
        elif name == "environment" and not (isinstance(value, str) and value.lower() in ("studio", "none")):
            file = os.stat(value)
            environment = _environment(os.path.abspath(value), (file.st_mtime_ns, file.st_size))
        else:
            options.append((name, str(value)))
    return _native.Job(options, environment)


@functools.lru_cache(maxsize=8)
def _environment(path: str, _version: tuple[int, int]) -> _native.Environment:
    return _native.Environment(path)


def _color(name: str, value: Color) -> str:
    return (
        value if isinstance(value, str) else bytes(round(255 * it) for it in _arrays.color(name, value)).hex()
    )


def _lights(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield f"{_direction(value['direction'])}:{_color('light', value.get('color', 'white'))}"
    elif not isinstance(value, Sequence | np.ndarray):
        raise TypeError("light must be a direction, a dict with a direction and a color, or a list of those")
    elif len(value) > 0 and not isinstance(value[0], str | Mapping) and np.ndim(value[0]) == 0:
        yield _direction(value)
    else:
        for light in value:
            yield from _lights(light)


def _direction(value: Any) -> str:
    return ",".join(map(str, _arrays.floats("light", value, np.float64, (3,)).tolist()))
