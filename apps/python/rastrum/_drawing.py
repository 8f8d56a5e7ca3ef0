"""Frames and data sets."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _look, _native
from ._arrays import Path
from ._camera import Camera
from ._look import Look
from ._scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The type of each output, and its axes after the height and the width.
_OUTPUTS: dict[str, tuple[type[np.generic], tuple[int, ...]]] = {
    "color": (np.uint8, (3,)),
    "depth": (np.float32, ()),
    "normals": (np.float32, (3,)),
    "ids": (np.uint32, ()),
    "faces": (np.int32, ()),
    "barycentrics": (np.float32, (3,)),
    "mask": (np.bool_, ()),
}
_MOST_SHOWN = 8


class Frame:
    """What `render` drew. Each array is height by width, after an axis of views for a list of cameras.

    All but the colour come from each pixel's centre, and are never averaged.
    """

    color: NDArray[np.uint8]
    """sRGB in three channels; in four, with straight alpha, if the background is not opaque."""
    depth: NDArray[np.float32]
    """The distance along the view axis, or 0 on the background."""
    normals: NDArray[np.float32]
    """The unit normal, in the world, of the side that is seen; or zeros."""
    ids: NDArray[np.uint32]
    """The `Object.id`, or 0."""
    faces: NDArray[np.int32]
    """The row of that object's `faces`, or -1."""
    barycentrics: NDArray[np.float32]
    """The weights of that face's three corners, or zeros."""
    mask: NDArray[np.bool_]
    """Whether there is a surface."""

    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        vars(self).update(arrays)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = "; name it in the `outputs` of `render`" if name in _OUTPUTS else ""
            raise AttributeError(f"this frame has no {name}{hint}")

    def __repr__(self) -> str:
        return (
            f"<rastrum.Frame with {', '.join(f'{name} {array.shape}' for name, array in vars(self).items())}>"
        )

    def _repr_png_(self) -> bytes:
        """The colour, or else the first output, for Jupyter. A few of a stack stand side by side."""
        name = "color" if "color" in vars(self) else next(iter(vars(self)))
        array = vars(self)[name] if _OUTPUTS[name][1] else np.stack([vars(self)[name]] * 3, axis=-1)
        array = np.hstack(list(array[:_MOST_SHOWN])) if array.ndim == 4 else array
        if name != "color":
            values = array.astype(np.float32)
            array = np.rint(255 * (values - values.min()) / (np.ptp(values) or 1))
        rgba = np.full((*array.shape[:2], 4), 255, np.uint8)
        rgba[..., : array.shape[2]] = array
        return _native.encode_png(rgba)


def _cameras(scene: Scene, cameras: Camera | Iterable[Camera]) -> list[Camera]:
    listed = list(cameras) if isinstance(cameras, Iterable) else [cameras]
    if not isinstance(scene, Scene) or not all(isinstance(camera, Camera) for camera in listed):
        raise TypeError("expected a Scene, and then a Camera or a list of them")
    if not listed:
        raise ValueError("the list of cameras is empty")
    return listed


def _names(outputs: str | Iterable[str], known: Collection[str]) -> list[str]:
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    for name in names:
        if name not in known:
            raise ValueError(f"{name!r} is none of the outputs {', '.join(known)}")
    return names


def render(
    scene: Scene,
    camera: Camera | Iterable[Camera],
    outputs: str | Iterable[str] = ("color",),
    **look: Unpack[Look],
) -> Frame:
    """Draws `scene`, on all cores and without the GIL.

    Args:
        camera: One camera, or a list of cameras of one size for stacked arrays.
        outputs: Any of "color", "depth", "normals", "ids", "faces", "barycentrics" and "mask": see `Frame`.
        **look: The options of `rastrum render`, with `_` for `-`: quality, background, ground, color, edges,
            outline, shading, msaa, environment, environment_rotation, light, ambient, no_scene_lights,
            exposure, tonemap, point_size, line_width, section, variant, animation and time. Angles are in
            degrees. A light is a direction, or a dict with a "direction" and a "color"; several make a list.
    """
    cameras, job, arrays = _cameras(scene, camera), _look.job(look), dict[str, NDArray[Any]]()
    width, height = cameras[0].size
    shape = (height, width) if isinstance(camera, Camera) else (len(cameras), height, width)
    for name in _names(outputs, _OUTPUTS):
        dtype, channels = (np.uint8, (4,)) if name == "color" and job.has_alpha() else _OUTPUTS[name]
        arrays[name] = (np.zeros if name == "mask" else np.empty)((*shape, *channels), dtype)
    if not arrays:
        raise ValueError("outputs is empty")
    natives = [it._native for it in cameras]
    _arrays.warn(_native.render(scene._native, natives, job, dict.fromkeys(_OUTPUTS) | arrays))
    return Frame(arrays)


def write_data_set(
    scene: Scene,
    cameras: Camera | Iterable[Camera],
    folder: Path,
    outputs: str | Iterable[str] = ("color",),
    *,
    nerf: bool = False,
    colmap: bool = False,
    depth_scale: float | None = None,
    random_lights: bool = False,
    seed: int = 0,
    **look: Unpack[Look],
) -> None:
    """Writes each view's picture and `outputs` into `folder`, and the cameras as `cameras.json`.

    The lights stay where they are from view to view, unless they are random.

    Args:
        outputs: Those of `render`, and "depth_png" for the depth as a 16-bit PNG.
        nerf: Whether the cameras are also written as NeRF's `transforms.json`.
        colmap: Whether they are also written as COLMAP's text model, in `sparse/0`.
        depth_scale: The steps of "depth_png" to a unit. By default it is 1000 if that suits the scene.
        random_lights: Whether each view is lit at random, from `seed`. Its "lighting" in `cameras.json`
            then holds the keywords for `render` that give that light.
        **look: As for `render`.
    """
    natives = [it._native for it in _cameras(scene, cameras)]
    names = _names(outputs, [*_OUTPUTS, "depth_png"]) + ["nerf"] * bool(nerf) + ["colmap"] * bool(colmap)
    extras = (depth_scale, _arrays.whole("seed", seed, 0, 2**64 - 1) if random_lights else None)
    _arrays.warn(_native.write_data_set(scene._native, natives, _look.job(look), folder, names, extras))
