"""From whatever the caller has to arrays of one type and layout, or to an error that names the argument."""

import operator
import warnings
from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Color: TypeAlias = str | ArrayLike
Path: TypeAlias = str | PathLike[str]
Size: TypeAlias = int | Sequence[int]
Float = TypeVar("Float", np.float32, np.float64)
_Number = TypeVar("_Number", bound=np.generic)


def numbers(name: str, value: ArrayLike, *shapes: tuple[int | None, ...]) -> NDArray[Any]:
    """`value` as an array in one of `shapes`, where None stands for any length."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    for shape in shapes:
        if len(shape) == array.ndim and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True)):
            return array
    wanted = " or ".join(str(shape).replace("None", "N") for shape in shapes)
    raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")


def packed(array: NDArray[Any], dtype: type[_Number]) -> NDArray[_Number]:
    """`array` as the native half takes it."""
    result = np.ascontiguousarray(array, dtype)
    return result if result.flags.aligned else result.copy()


def floats(
    name: str, value: ArrayLike, dtype: type[Float], *shapes: tuple[int | None, ...]
) -> NDArray[Float]:
    with np.errstate(over="ignore"):
        array = packed(numbers(name, value, *shapes), dtype)
    if not np.isfinite(array).all():
        raise ValueError(
            f"{name} must be finite, and is not at {np.argwhere(~np.isfinite(array))[0].tolist()}"
        )
    return array


def rows(name: str, value: ArrayLike | None, count: int | None, width: int) -> NDArray[np.float32]:
    """A list with an entry for each vertex, which is empty if it is not given."""
    return (
        np.empty((0, width), np.float32) if value is None else floats(name, value, np.float32, (count, width))
    )


def indices(name: str, value: ArrayLike, width: int, vertices: int) -> NDArray[np.uint32]:
    array = numbers(name, value, (None, width))
    if len(array) == 0:
        raise ValueError(f"{name} is empty")
    if array.dtype.kind == "f" and not (array == np.floor(array)).all():
        raise ValueError(f"{name} must hold whole numbers")
    for index in (array.min(), array.max()):
        if not 0 <= index < vertices:
            raise ValueError(f"{name} has the index {index}, out of range for {vertices} vertices")
    return packed(array, np.uint32)


def pose(name: str, value: ArrayLike) -> NDArray[np.float64]:
    matrix = floats(name, value, np.float64, (4, 4), (3, 4))
    if len(matrix) == 3:
        return np.vstack([matrix, [0, 0, 0, 1]])
    x, y, z, w = matrix[3].tolist()
    if abs(x) + abs(y) + abs(z) + abs(w - 1) > 1e-5:
        raise ValueError(f"the last row of {name} must be 0, 0, 0, 1; is the matrix transposed?")
    return matrix.copy()


def fractions(name: str, array: NDArray[Any]) -> NDArray[np.float32]:
    """Colours from 0 to 1. Whole numbers run to 255, or to 65535 if they are uint16 and need it."""
    most = 1 if array.dtype.kind in "bf" else 255
    if array.dtype.kind == "u" and array.dtype.itemsize == 2 and array.max(initial=0) > most:
        most = 65535
    if not (array.min(initial=0) >= -1e-4 and array.max(initial=0) <= most + 1e-4):
        raise ValueError(f"{name} must run from 0 to 1 as floats, or from 0 to 255 as whole numbers")
    return packed(np.clip(array.astype(np.float32) / most, 0, 1), np.float32)


def rgba(name: str, value: ArrayLike, *count: int) -> NDArray[np.float32]:
    """One colour, or `count` of them, with alpha."""
    array = fractions(name, numbers(name, value, (*count, 3), (*count, 4)))
    return packed(np.concatenate([array, np.ones((*count, 4 - array.shape[-1]))], axis=-1), np.float32)


def color(name: str, value: Color) -> list[float]:
    channels: list[float] = rgba(
        name, _native.parse_color(name, value) if isinstance(value, str) else value
    ).tolist()
    return channels


def size(value: Size) -> tuple[int, int]:
    sides = numbers("size", value, (), (2,))
    if not ((sides >= 1) & (sides < 2**32) & (sides == np.floor(sides))).all():
        raise ValueError(f"size must be a width and a height in whole pixels, not {value}")
    width, height = np.broadcast_to(sides, 2).tolist()
    return int(width), int(height)


def whole(name: str, value: int, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
