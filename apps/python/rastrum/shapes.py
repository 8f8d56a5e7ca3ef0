"""Generated meshes. Each takes a `material`, and each surface a `texture`, as `Mesh` does."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._mesh import Material, Mesh


def _sides(size: ArrayLike, count: int) -> list[float]:
    sides: list[float] = np.broadcast_to(_arrays.numbers("size", size, (), (count,)), count).tolist()
    return sides


def cube(size: ArrayLike = 2, *, material: Material | None = None, texture: ArrayLike | None = None) -> Mesh:
    """A box about the origin: `size` is one side, or three."""
    return Mesh._shape("cube", locals() | {"size": _sides(size, 3)})


def pyramid(
    width: float = 2,
    height: float = 2,
    *,
    base: bool = True,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A pyramid that stands on y = 0."""
    return Mesh._shape("pyramid", locals())


def tetrahedron(
    radius: float = 1, *, material: Material | None = None, texture: ArrayLike | None = None
) -> Mesh:
    """The regular solid of 4 triangles."""
    return Mesh._shape("tetrahedron", locals())


def octahedron(
    radius: float = 1, *, material: Material | None = None, texture: ArrayLike | None = None
) -> Mesh:
    """The regular solid of 8 triangles."""
    return Mesh._shape("octahedron", locals())


def dodecahedron(
    radius: float = 1, *, material: Material | None = None, texture: ArrayLike | None = None
) -> Mesh:
    """The regular solid of 12 pentagons."""
    return Mesh._shape("dodecahedron", locals())


def icosahedron(
    radius: float = 1, *, material: Material | None = None, texture: ArrayLike | None = None
) -> Mesh:
    """The regular solid of 20 triangles."""
    return Mesh._shape("icosahedron", locals())


def sphere(
    radius: float = 1,
    *,
    slices: int = 32,
    stacks: int = 16,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A globe of slices and stacks."""
    return Mesh._shape("sphere", locals())


def icosphere(
    radius: float = 1,
    *,
    subdivisions: int = 3,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A sphere of nearly equal triangles."""
    return Mesh._shape("icosphere", locals())


def disc(
    radius: float = 1,
    inner_radius: float = 0,
    *,
    slices: int = 32,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A disc or flat ring that faces +Y."""
    return Mesh._shape("disc", locals())


def cylinder(
    radius: float = 1,
    height: float = 2,
    *,
    top_radius: float | None = None,
    slices: int = 32,
    stacks: int = 1,
    caps: bool = True,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A cylinder along Y, or a cone with its tip cut off."""
    return Mesh._shape("cylinder", locals())


def cone(
    radius: float = 1,
    height: float = 2,
    *,
    slices: int = 32,
    stacks: int = 1,
    base: bool = True,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A cone that points along +Y."""
    return Mesh._shape("cone", locals())


def capsule(
    radius: float = 0.5,
    length: float = 1,
    *,
    slices: int = 32,
    stacks: int = 8,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A cylinder along Y with round ends."""
    return Mesh._shape("capsule", locals())


def torus(
    radius: float = 0.7,
    tube_radius: float = 0.3,
    *,
    slices: int = 48,
    sides: int = 24,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A ring around the Y axis."""
    return Mesh._shape("torus", locals())


def torus_knot(
    p: int = 2,
    q: int = 3,
    *,
    radius: float = 0.58,
    tube_radius: float = 0.13,
    segments: int = 128,
    sides: int = 12,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A tube that winds `p` times round the axis of a torus, and `q` times round its ring."""
    return Mesh._shape("torus_knot", locals())


def plane(
    size: ArrayLike = 2,
    *,
    columns: int = 1,
    rows: int = 1,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A rectangle that faces +Y: `size` is one side, or those along X and Z."""
    return Mesh._shape("plane", locals() | {"size": _sides(size, 2)})


def height_map(
    heights: ArrayLike,
    size: ArrayLike = 2,
    *,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """Terrain from rows of `heights`, which run from -Z to +Z, and each from -X to +X."""
    grid = _arrays.floats("heights", heights, np.float32, (None, None))
    return Mesh._shape(
        "height_map", locals() | {"heights": grid, "width": grid.shape[1], "size": _sides(size, 2)}
    )


def surface(points: ArrayLike, *, material: Material | None = None, texture: ArrayLike | None = None) -> Mesh:
    """A smooth sheet through a grid of `points`, which is rows by columns by 3."""
    grid = _arrays.floats("points", points, np.float32, (None, None, 3))
    cells = [grid.shape[1] - 1, grid.shape[0] - 1]
    return Mesh._shape("surface", locals() | {"points": grid.reshape(-1, 3), "cells": cells})


def tube(
    path: ArrayLike,
    radius: float = 0.2,
    *,
    sides: int = 16,
    closed: bool = False,
    caps: bool = True,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A tube through the points of `path`, with mitred corners."""
    return Mesh._shape("tube", locals() | {"path": _arrays.rows("path", path, None, 3)})


def lathe(
    profile: ArrayLike,
    *,
    slices: int = 32,
    crease_angle: float = 40,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """A `profile` of radii and heights, turned about Y. Bends of over `crease_angle` degrees stay sharp."""
    return Mesh._shape("lathe", locals() | {"profile": _arrays.rows("profile", profile, None, 2)})


def extrusion(
    outline: ArrayLike,
    depth: float = 0.5,
    *,
    holes: Iterable[ArrayLike] = (),
    crease_angle: float = 40,
    caps: bool = True,
    material: Material | None = None,
    texture: ArrayLike | None = None,
) -> Mesh:
    """An `outline` on the XY plane, with `holes`, given a depth."""
    rings = [_arrays.rows("holes", hole, None, 2) for hole in holes]
    return Mesh._shape(
        "extrusion", locals() | {"outline": _arrays.rows("outline", outline, None, 2), "holes": rings}
    )


def points(
    count: int = 1000,
    *,
    region: Literal["cube", "ball", "sphere"] = "cube",
    radius: float = 1,
    seed: int = 0,
    material: Material | None = None,
) -> Mesh:
    """A cloud of random points."""
    return Mesh._shape("points", locals())
