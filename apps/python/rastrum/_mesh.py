"""Meshes and materials."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Color


@dataclass(frozen=True)
class Material:
    """glTF's metallic-roughness model.

    Colours are sRGB: text such as "#e0a030", floats to 1, or integers to 255.
    """

    color: Color | None = None
    """Multiplies the texture and the vertices' colours, and may have alpha. With none, it is grey."""
    metallic: float = 0.0
    roughness: float = 0.5
    emissive: Color = "black"
    transmission: float = 0.0
    """The fraction of light that passes through, as in glass."""
    ior: float = 1.5
    clearcoat: float = 0.0
    double_sided: bool = True
    unlit: bool = False
    """Whether the colour is shown as it is."""

    def _fields(self) -> dict[str, Any]:
        for name in ("metallic", "roughness", "transmission", "clearcoat"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"{name} must be from 0 to 1, not {getattr(self, name)}")
        if not 1 <= self.ior <= 1000:
            raise ValueError(f"ior must be from 1 to 1000, not {self.ior}")
        return vars(self) | {
            "color": None if self.color is None else _arrays.color("color", self.color),
            "emissive": _arrays.color("emissive", self.emissive),
            "double_sided": bool(self.double_sided),
            "unlit": bool(self.unlit),
        }


class Mesh:
    """Triangles, lines or points, with their material.

    The arrays are copied, and may have any type, order and stride.

    Args:
        vertices: N by 3.
        faces: Three vertices for each triangle, counter-clockwise from its front.
        lines: Two vertices for each line, in place of `faces`. With neither, the vertices are points.
        normals: N by 3. Without them, triangles are flat, unless they are to be `smooth`.
        colors: N by 3 or 4, in sRGB: floats to 1, or integers to 255.
        face_colors: The same for each face or line. Each then gets vertices of its own.
        uvs: N by 2, from the texture's top left corner.
        texture: Height by width by 3 or 4, or without channels for grey; in the units of `colors`.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        lines: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        texture: ArrayLike | None = None,
        material: Material | None = None,
        smooth: bool = False,
    ) -> None:
        positions = _arrays.floats("vertices", vertices, np.float32, (None, 3))
        count, corners = len(positions), np.empty((0, 1), np.uint32)
        if count == 0:
            raise ValueError("vertices is empty")
        if faces is not None and lines is not None:
            raise ValueError("a mesh has faces or lines, not both")
        if texture is not None and uvs is None:
            raise ValueError("a texture needs uvs")
        if faces is not None:
            corners = _arrays.indices("faces", faces, 3, count)
        elif lines is not None:
            corners = _arrays.indices("lines", lines, 2, count)
        directions, coordinates = (
            _arrays.rows("normals", normals, count, 3),
            _arrays.rows("uvs", uvs, count, 2),
        )
        tints = np.empty((0, 4), np.float32) if colors is None else _arrays.rgba("colors", colors, count)
        if face_colors is not None:
            if colors is not None or len(corners) == 0:
                raise ValueError("face_colors needs faces or lines, and no colors")
            tints = np.repeat(
                _arrays.rgba("face_colors", face_colors, len(corners)), corners.shape[1], axis=0
            )
            positions, directions, coordinates = (
                it[corners.ravel()] if len(it) else it for it in (positions, directions, coordinates)
            )
            corners = np.arange(corners.size, dtype=np.uint32).reshape(corners.shape)
        self._native = _native.mesh(positions, corners, directions, tints, coordinates, bool(smooth))
        self._paint(material, texture)

    @classmethod
    def _shape(cls, name: str, options: dict[str, Any]) -> Mesh:
        mesh = cls.__new__(cls)
        mesh._native = _native.shape(name, options)
        mesh._paint(options["material"], options.get("texture"))
        return mesh

    def _paint(self, material: Material | None, texture: ArrayLike | None) -> None:
        if not isinstance(material, Material | None):
            raise TypeError(f"material must be a rastrum.Material, not {type(material).__name__}")
        _native.paint(
            self._native, (material or Material())._fields(), None if texture is None else _texels(texture)
        )

    @property
    def vertices(self) -> NDArray[np.float32]:
        """A copy of the vertices."""
        return _native.vertices(self._native, 0).reshape(-1, 3)

    @property
    def faces(self) -> NDArray[np.int64]:
        """Three vertices for each triangle. A line or a point repeats its last."""
        return _native.primitives(self._native, 0).reshape(-1, 3)

    def __getstate__(self) -> bytes:
        return _native.pickled(self._native)

    def __setstate__(self, file: bytes) -> None:
        self._native = _native.unpickled(file)


def _texels(texture: ArrayLike) -> NDArray[np.uint8]:
    array = _arrays.numbers(
        "texture", texture, (None, None, 3), (None, None, 4), (None, None), (None, None, 1)
    )
    if array.size == 0:
        raise ValueError("texture is empty")
    array = np.atleast_3d(
        array if array.dtype == np.uint8 else np.rint(255 * _arrays.fractions("texture", array))
    )
    return _arrays.packed(np.repeat(array, 3, axis=2) if array.shape[2] == 1 else array, np.uint8)
