"""Scenes, and the objects in them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native, _trimesh
from ._arrays import Path, Size
from ._camera import Camera
from ._mesh import Mesh

_ALL = sys.maxsize
_MOST_VIEWS = 100_000


def _poses(scene: _native.Scene, first: int, count: int, of_lights: bool) -> NDArray[np.float64]:
    return np.array(_native.poses(scene, first, count, of_lights)).reshape(-1, 16)


class Object:
    """Something in a scene: one mesh, or all that one call of `Scene.add` brought."""

    # So that a misspelt attribute is an error, and not a change that never shows.
    __slots__ = ("_is_one", "_lights", "_objects", "_pose", "_scene")

    def __init__(
        self,
        scene: Scene,
        objects: tuple[int, NDArray[np.float64]],
        lights: tuple[int, NDArray[np.float64]],
    ) -> None:
        # Each is the index of the first, and the pose of each within this one.
        self._scene, self._objects, self._lights = scene, objects, lights
        self._pose = np.eye(4)
        self._is_one = len(lights[1]) == 0 and np.array_equal(objects[1], self._pose.reshape(1, 16))

    @property
    def ids(self) -> range:
        """What `Frame.ids` has where it is seen: a number for each of its meshes."""
        first, poses = self._objects
        return range(first + 1, first + 1 + len(poses))

    @property
    def id(self) -> int:
        """The only one of `ids`."""
        if len(self.ids) != 1:
            raise ValueError(f"this holds {len(self.ids)} objects: take one of them from `objects`")
        return self.ids[0]

    @property
    def objects(self) -> list[Object]:
        """One for each of `ids`, whose pose is in the world."""
        return [self._scene._object(number - 1) for number in self.ids]

    @property
    def name(self) -> str:
        """What its file or `Scene.add` calls it."""
        return self._scene._native.names(self.id - 1, 1)[0]

    @property
    def pose(self) -> NDArray[np.float64]:
        """The 4x4 matrix from its own space to the world. It is read-only: assign a whole one."""
        pose = _poses(self._scene._native, self.id - 1, 1, False) if self._is_one else self._pose.copy()
        pose.flags.writeable = False
        return pose.reshape(4, 4)

    @pose.setter
    def pose(self, pose: ArrayLike) -> None:
        self._pose = _arrays.pose("pose", pose)
        _native.place(self._scene._native, self._pose.tolist(), self._objects, self._lights)

    @property
    def visible(self) -> bool:
        """Whether it is drawn, and framed."""
        return not all(_native.hidden(self._scene._native, self._objects[0], len(self.ids)))

    @visible.setter
    def visible(self, visible: bool) -> None:
        _native.set_hidden(self._scene._native, self._objects[0], [not visible] * len(self.ids))

    @property
    def vertices(self) -> NDArray[np.float32]:
        """N by 3, in its own space. They are read-only: assign as many new ones, and its normals follow."""
        vertices = _native.vertices(self._scene._native, self.id - 1).reshape(-1, 3)
        if not self._is_one:
            own = self._objects[1].reshape(4, 4)
            vertices = (vertices @ own[:3, :3].T + own[:3, 3]).astype(np.float32)
        vertices.flags.writeable = False
        return vertices

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self.set_vertices(vertices)

    def set_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Moves the vertices, and gives them `normals` in place of those that would be worked out."""
        positions = _arrays.floats("vertices", vertices, np.float32, (None, 3))
        directions = _arrays.rows("normals", normals, len(positions), 3)
        if not self._is_one and self.id:
            own = self._objects[1].reshape(4, 4)
            positions = _arrays.packed(np.linalg.solve(own[:3, :3], (positions - own[:3, 3]).T).T, np.float32)
            directions = _arrays.packed(directions @ own[:3, :3], np.float32)
        _native.move_vertices(self._scene._native, self.id - 1, positions, directions)

    @property
    def faces(self) -> NDArray[np.int64]:
        """Three vertices for each number in `Frame.faces`. A line or a point repeats its last."""
        return _native.primitives(self._scene._native, self.id - 1).reshape(-1, 3)

    def __repr__(self) -> str:
        return f"<rastrum.Object with the ids {self.ids.start} to {self.ids.stop - 1}>"


class Scene:
    """What is drawn together. Threads may draw and change it at the same time.

    Args:
        up: The axis that points to the sky, for framing and for light: "y", "z", "-y" and so on.
    """

    def __init__(self, up: str = "y") -> None:
        self._native = _native.Scene()
        self.up = up

    @property
    def up(self) -> str:
        """The axis that points to the sky."""
        return self._native.up()

    @up.setter
    def up(self, axis: str) -> None:
        self._native.set_up(axis)

    @property
    def objects(self) -> list[Object]:
        """Every object. The one with the id `n` is `objects[n - 1]`."""
        return [self._object(index) for index in range(len(self._native.names(0, _ALL)))]

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The least and the greatest corner of the box around what is visible."""
        return np.array(self._native.bounds())

    def _object(self, index: int) -> Object:
        return Object(self, (index, np.eye(4).reshape(1, 16)), (0, np.empty((0, 16))))

    def add(
        self, thing: Mesh | Scene | Any, pose: ArrayLike | None = None, *, name: str | None = None
    ) -> Object:
        """Adds a mesh, another scene as it now is, or a mesh, point cloud, path or scene of trimesh.

        `pose` is the 4x4 matrix from its space to the world. A mesh's vertices are shared, not copied.
        """
        matrix = None if pose is None else _arrays.pose("pose", pose)
        piece = _native.Scene()
        if isinstance(thing, Mesh | Scene):
            piece.append(thing._native)
        elif _trimesh.is_from_trimesh(thing):
            gathered = Scene()
            for own_name, mesh, own_pose in _trimesh.meshes(thing):
                gathered.add(mesh, own_pose, name=own_name)
            piece = gathered._native
        else:
            raise TypeError(
                f"a scene takes a Mesh, a Scene or an object of trimesh, not {type(thing).__name__}"
            )
        if name is not None:
            names = piece.names(0, _ALL)
            piece.rename(0, [name] if len(names) == 1 else [f"{name}/{own}" for own in names])
        first, first_light = self._native.append(piece)
        added = Object(
            self, (first, _poses(piece, 0, _ALL, False)), (first_light, _poses(piece, 0, _ALL, True))
        )
        if matrix is not None:
            added.pose = matrix
        return added

    def frame(
        self,
        size: Size = 1024,
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        fov: float = 30,
        orthographic: bool = False,
        margin: float = 0.04,
    ) -> Camera:
        """The camera in which the scene fills a picture of `size`: by default from a three-quarter view.

        `azimuth` is in degrees from the front towards the right, `elevation` above the horizon, and `fov`
        from the picture's bottom to its top. `margin` is the fraction that stays empty at each edge.
        """
        optics = (_arrays.size(size), fov, bool(orthographic), margin)
        return Camera(_native.views(self._native, optics, azimuth, elevation, None)[0])

    def views(
        self,
        count: int,
        size: Size = 1024,
        *,
        hemisphere: bool = False,
        jitter: float = 0,
        seed: int = 0,
        azimuth: float | None = None,
        elevation: float | None = None,
        fov: float = 30,
        orthographic: bool = False,
        margin: float = 0.04,
    ) -> list[Camera]:
        """Cameras at one distance: all round, on the upper `hemisphere`, or on a ring at `elevation`.

        Each is moved at random by up to `jitter` degrees. The other arguments are those of `frame`.
        """
        if hemisphere and elevation is not None:
            raise ValueError("views lie on a hemisphere or at one elevation, not both")
        optics = (_arrays.size(size), fov, bool(orthographic), margin)
        count, seed = _arrays.whole("count", count, 1, _MOST_VIEWS), _arrays.whole("seed", seed, 0, 2**64 - 1)
        series = (count, bool(hemisphere), jitter, seed)
        return [Camera(it) for it in _native.views(self._native, optics, azimuth, elevation, series)]

    def save(self, path: Path) -> None:
        """Writes the scene as glTF, GLB, OBJ, STL, PLY or 3MF, and warns of what that cannot hold."""
        _arrays.warn(_native.save(self._native, path))

    def __getstate__(self) -> dict[str, Any]:
        return {
            "glb": _native.pickled(self._native),
            "up": self.up,
            "names": self._native.names(0, _ALL),
            "poses": _poses(self._native, 0, _ALL, False),
            "hidden": _native.hidden(self._native, 0, _ALL),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._native = _native.unpickled(state["glb"])
        self.up = state["up"]
        self._native.rename(0, state["names"])
        poses = _arrays.packed(state["poses"], np.float64)
        _native.place(self._native, np.eye(4).tolist(), (0, poses), (0, np.empty((0, 16))))
        _native.set_hidden(self._native, 0, state["hidden"])

    def __repr__(self) -> str:
        return f"<rastrum.Scene of {len(self._native.names(0, _ALL))} objects>"


def load(
    path: Path,
    *,
    format: str | None = None,
    plate: int | None = None,
    allow_folders: Path | Iterable[Path] = (),
    limits: Mapping[str, int] | None = None,
) -> Scene:
    """Loads a glTF, OBJ, STL, PLY or 3MF model, or a JSON file that places several.

    It warns of what is left out.

    Args:
        format: An extension, if neither the content nor the name is to tell the format.
        plate: Which plate of a slicer's project, from 1.
        allow_folders: Where the model may name files, beside its own folder.
        limits: Changes to the limits on files from strangers, such as `{"texture_side": 4096}`.

    Raises:
        OSError: If the file cannot be read.
        ValueError: If it is damaged or past a limit.
    """
    folders = [allow_folders] if isinstance(allow_folders, str | PathLike) else list(allow_folders)
    plate = None if plate is None else _arrays.whole("plate", plate, 1, 2**32 - 1)
    scene = Scene()
    scene._native, warnings = _native.load(path, format, plate, folders, dict(limits or {}))
    _arrays.warn([f"{path}: {warning}" for warning in warnings])
    return scene
