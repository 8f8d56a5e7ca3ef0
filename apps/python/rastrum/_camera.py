"""Cameras."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Path, Size

# Turns the axes of OpenCV's cameras into those of OpenGL's, and back.
_FLIP = np.diag([1.0, -1.0, -1.0])


class Camera:
    """A place, a lens and the size of a picture. It never changes: make another to move it.

    Get one from `from_opencv`, `from_opengl`, `look_at` or `Scene.frame`.
    Its near and far planes always hold the scene.
    """

    def __init__(self, native: _native.Camera) -> None:
        self._native = native

    @classmethod
    def from_opencv(
        cls, K: ArrayLike, R: ArrayLike, t: ArrayLike, size: Size, *, orthographic: bool = False
    ) -> Camera:
        """A point X of the world is at `R @ X + t`, with +x right, +y down and +z ahead.

        Pixel centres are whole numbers, and `size` is the width and the height.
        If it is `orthographic`, the focal lengths in `K` are the pixels to a unit.
        """
        numbers = (
            _arrays.size(size),
            bool(orthographic),
            _arrays.floats("K", K, np.float64, (3, 3)).tolist(),
            _arrays.floats("R", R, np.float64, (3, 3)).tolist(),
            _arrays.floats("t", t, np.float64, (3,), (3, 1), (1, 3)).ravel().tolist(),
        )
        return cls(_native.Camera(numbers))

    @classmethod
    def from_opengl(
        cls, pose: ArrayLike, size: Size, *, fov: float = 30, K: ArrayLike | None = None
    ) -> Camera:
        """`pose` takes the camera's space, with +y up and -z ahead, to the world, as in pyrender and NeRF.

        The lens has a vertical field of view of `fov` degrees, unless `K` is given as for `from_opencv`.
        """
        matrix = _arrays.pose("pose", pose)
        rotation = _FLIP @ matrix[:3, :3].T
        lens = cls.look_at((0, 0, 1), (0, 0, 0), size=size, fov=fov).K if K is None else K
        return cls.from_opencv(lens, rotation, -rotation @ matrix[:3, 3], size)

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        *,
        size: Size = 1024,
        fov: float = 30,
        orthographic: bool = False,
    ) -> Camera:
        """A camera at `eye` that faces `target`, with a vertical field of view of `fov` degrees.

        If it is `orthographic`, the target keeps the size that `fov` gives it.
        """
        given = {"eye": eye, "target": target, "up": up}
        start, end, top = (
            _arrays.floats(name, point, np.float64, (3,)).tolist() for name, point in given.items()
        )
        if start == end:
            raise ValueError("the camera stands on its target, so it faces no direction")
        return cls(_native.look_at(start, end, top, (_arrays.size(size), fov, bool(orthographic), 0)))

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        width, height = self._native.numbers()[0]
        return width, height

    @property
    def orthographic(self) -> bool:
        """Whether the lines of sight are parallel."""
        return self._native.numbers()[1]

    @property
    def K(self) -> NDArray[np.float64]:
        """The intrinsic matrix, as `from_opencv` takes it."""
        return np.array(self._native.numbers()[2])

    @property
    def R(self) -> NDArray[np.float64]:
        """The rotation from the world, as `from_opencv` takes it."""
        return np.array(self._native.numbers()[3])

    @property
    def t(self) -> NDArray[np.float64]:
        """The translation from the world, as `from_opencv` takes it."""
        return np.array(self._native.numbers()[4])

    @property
    def pose(self) -> NDArray[np.float64]:
        """The matrix to the world, as `from_opengl` takes it."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.R.T @ _FLIP, -self.R.T @ self.t
        return matrix

    def __getstate__(self) -> Any:
        return self._native.numbers()

    def __setstate__(self, numbers: Any) -> None:
        self._native = _native.Camera(numbers)

    def __repr__(self) -> str:
        return f"<rastrum.Camera of {self.size[0]}x{self.size[1]} at {self.pose[:3, 3].round(6).tolist()}>"


def read_cameras(path: Path, *, size: Size | None = None) -> list[Camera]:
    """The cameras of a data set's `cameras.json`, NeRF's `transforms.json`, or COLMAP's text model.

    `size` is for a NeRF file that gives none, and whose pictures are not there.
    """
    return [Camera(it) for it in _native.read_cameras(path, None if size is None else _arrays.size(size))]
