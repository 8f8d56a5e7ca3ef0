"""Meshes from the objects of trimesh, which is never imported."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._mesh import Material, Mesh


def is_from_trimesh(thing: object) -> bool:
    return any(kind.__module__.startswith("trimesh.") for kind in type(thing).__mro__)


def meshes(thing: Any) -> list[tuple[str, Mesh, NDArray[np.float64]]]:
    """The name, the mesh and the pose of each piece of `thing`."""
    if not hasattr(thing, "graph"):
        return [("", _mesh(thing), np.eye(4))]
    known = {name: _mesh(geometry) for name, geometry in thing.geometry.items() if not geometry.is_empty}
    placed = ((node, *thing.graph[node]) for node in thing.graph.nodes_geometry)
    return [(str(node), known[name], pose) for node, pose, name in placed if name in known]


def _mesh(thing: Any) -> Mesh:
    if hasattr(thing, "entities"):
        runs = [entity.discrete(thing.vertices) for entity in thing.entities]
        ends = np.concatenate([np.repeat(run, 2, axis=0)[1:-1] for run in runs])
        return Mesh(np.pad(ends, [(0, 0), (0, 3 - ends.shape[1])]), lines=np.arange(len(ends)).reshape(-1, 2))
    if not hasattr(thing, "vertices"):
        raise TypeError(f"trimesh's {type(thing).__name__} has no vertices: make a Trimesh of it")
    if not hasattr(thing, "faces"):
        return Mesh(thing.vertices, colors=thing.colors if len(thing.colors) else None)
    visual = thing.visual
    options: dict[str, Any] = {}
    if visual.kind == "vertex":
        options["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        options["face_colors"] = visual.face_colors
    elif visual.kind == "texture":
        options = _surface(visual)
    # Asking for normals that it was not given would smooth every crease.
    if "vertex_normals" in thing._cache:
        options["normals"] = thing.vertex_normals
    return Mesh(thing.vertices, thing.faces, **options)


def _surface(visual: Any) -> dict[str, Any]:
    own = visual.material
    is_pbr = hasattr(own, "baseColorTexture")
    image = own.baseColorTexture if is_pbr else own.image
    options: dict[str, Any] = {}
    if image is not None and visual.uv is not None:
        is_opaque = is_pbr and own.alphaMode in (None, "OPAQUE")
        # Its coordinates start at the bottom.
        options = {
            "uvs": visual.uv * [1, -1] + [0, 1],
            "texture": image.convert("RGB" if is_opaque else "RGBA"),
        }
    if not is_pbr:
        return options or {"material": Material(color=own.diffuse)}
    linear = np.ones(4) if own.baseColorFactor is None else own.baseColorFactor / 255
    color = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    color[3] = 1 if own.alphaMode in (None, "OPAQUE") else linear[3]
    factors = {"metallic": own.metallicFactor, "roughness": own.roughnessFactor}
    # Factors that scale a map say nothing without it.
    given = {
        name: it for name, it in factors.items() if it is not None and own.metallicRoughnessTexture is None
    }
    return options | {"material": Material(color=color, **given)}
