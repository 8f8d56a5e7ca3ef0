"""Times a moving object's colour, depth and ids as arrays, beside MuJoCo and pyrender on OSMesa.

    pip install mujoco pyrender trimesh && pip install --upgrade PyOpenGL    # and Debian's libosmesa6
    python apps/python/benches/peers.py [MODEL...]

The renderers take turns, and a time is the best of their rounds' medians. Their masks must agree.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

import rastrum

os.environ["MUJOCO_GL"] = os.environ["PYOPENGL_PLATFORM"] = "osmesa"

import mujoco
import pyrender
import trimesh

Array = NDArray[Any]
# From the object's angle to its colour, depth and mask of ids.
Draw = Callable[[float], tuple[Array, Array, Array]]

FOV, DISTANCE, ROUNDS, FRAMES = 45, 3.0, 5, 20
EYE = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, DISTANCE], [0, 0, 0, 1]])


def turned(angle: float) -> Array:
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([[cosine, 0, sine, 0], [0, 1, 0, 0], [-sine, 0, cosine, 0], [0, 0, 0, 1]])


def with_rastrum(vertices: Array, faces: Array, size: tuple[int, int], msaa: Literal[1, 4] = 4) -> Draw:
    scene, camera = rastrum.Scene(), rastrum.Camera.from_opengl(EYE, size, fov=FOV)
    thing = scene.add(
        rastrum.Mesh(vertices, faces, smooth=True, material=rastrum.Material(double_sided=False))
    )

    def draw(angle: float) -> tuple[Array, Array, Array]:
        thing.pose = turned(angle)
        frame = rastrum.render(scene, camera, ("color", "depth", "ids"), quality="draft", msaa=msaa)
        return frame.color, frame.depth, frame.ids

    return draw


def with_mujoco(vertices: Array, faces: Array, size: tuple[int, int]) -> Draw:
    """With 4x MSAA, as ours has, and without shadows."""
    spec = mujoco.MjSpec()
    spec.add_mesh(name="thing", uservert=vertices.ravel(), userface=faces.ravel(), smoothnormal=True)
    body = spec.worldbody.add_body(mocap=True)
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname="thing", contype=0, conaffinity=0)
    spec.worldbody.add_camera(name="eye", pos=[0, 0, DISTANCE], fovy=FOV)
    model = spec.compile()
    data, renderer = mujoco.MjData(model), mujoco.Renderer(model, size[1], size[0])

    def draw(angle: float) -> tuple[Array, Array, Array]:
        data.mocap_quat[0] = np.cos(angle / 2), 0, np.sin(angle / 2), 0
        mujoco.mj_forward(model, data)
        renderer.update_scene(data, "eye")
        color = renderer.render()
        renderer.enable_depth_rendering()
        depth = renderer.render()
        renderer.enable_segmentation_rendering()
        ids = renderer.render()[..., 0] + 1
        renderer.disable_segmentation_rendering()
        return color, depth, ids

    return draw


def with_pyrender(vertices: Array, faces: Array, size: tuple[int, int]) -> Draw:
    """On OSMesa it has no anti-aliasing."""
    scene, renderer = pyrender.Scene(), pyrender.OffscreenRenderer(*size)
    node = scene.add(pyrender.Mesh.from_trimesh(trimesh.Trimesh(vertices, faces, process=False)))
    scene.add(pyrender.PerspectiveCamera(np.radians(FOV)), pose=EYE)
    scene.add(pyrender.DirectionalLight(intensity=3), pose=EYE)

    def draw(angle: float) -> tuple[Array, Array, Array]:
        scene.set_pose(node, turned(angle))
        color, depth = renderer.render(scene)
        return color, depth, renderer.render(scene, pyrender.RenderFlags.SEG, {node: (1, 0, 0)})[0][..., 0]

    return draw


def milliseconds(draw: Draw) -> float:
    times = []
    for frame in range(FRAMES):
        start = time.perf_counter()
        draw(frame / 10)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def compare(name: str, vertices: Array, faces: Array) -> None:
    vertices = vertices - (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    vertices /= np.linalg.norm(vertices, axis=1).max()
    for size in [(128, 128), (640, 480)]:
        draws = [make(vertices, faces, size) for make in (with_rastrum, with_mujoco, with_pyrender)]
        draws.append(with_rastrum(vertices, faces, size, msaa=1))
        ours, *theirs = (draw(1.0)[2] > 0 for draw in draws)
        if min((ours & mask).sum() / (ours | mask).sum() for mask in theirs) < 0.8:
            sys.exit(f"{name}: the renderers do not draw the same")
        own, first, second, plain = np.min(
            [[milliseconds(it) for it in draws] for _ in range(ROUNDS)], axis=0
        )
        peers = f"{first:.1f} ({first / own:.1f}x) | {second:.1f} ({second / own:.1f}x)"
        row = [name, f"{len(faces):,}", f"{size[0]}x{size[1]}", f"{own:.2f}", peers]
        print("|", " | ".join([*row, f"{plain:.2f} ({second / plain:.1f}x)"]), "|", flush=True)


def main() -> None:
    print(
        "| Mesh | Triangles | Size | rastrum | MuJoCo | pyrender | rastrum at `msaa=1` |\n" + "|---" * 7 + "|"
    )
    for path in sys.argv[1:]:
        thing = rastrum.load(path).objects[0]
        compare(os.path.basename(path), thing.vertices, thing.faces)
    for segments, sides in [] if sys.argv[1:] else [(64, 8), (1000, 35), (5000, 100)]:
        knot = rastrum.shapes.torus_knot(segments=segments, sides=sides)
        compare("A knot", knot.vertices, knot.faces)


if __name__ == "__main__":
    main()
