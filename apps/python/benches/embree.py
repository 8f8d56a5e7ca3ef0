"""Times the depth of a mesh that is far finer than its picture, beside Embree's rays.

    pip install open3d    # and Debian's libusb-1.0-0
    python apps/python/benches/embree.py

Both prepare the mesh first. They take turns, and a time is the mean over six cameras of the best round.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import open3d

import rastrum

SIZE, ROUNDS = 256, 5


def seconds(draw: Callable[[int], object], view: int) -> float:
    start = time.perf_counter()
    draw(view)
    return time.perf_counter() - start


def compare(name: str, mesh: rastrum.Mesh) -> None:
    scene, world = rastrum.Scene(), open3d.t.geometry.RaycastingScene()
    thing = scene.add(mesh)
    world.add_triangles(thing.vertices.astype(np.float32), thing.faces.astype(np.uint32))
    cameras, rays = scene.views(6, size=SIZE), []
    for camera in cameras:
        # Open3D's pixel centres lie at halves.
        lens = camera.K + np.array([[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]])
        pose = np.vstack([np.column_stack([camera.R, camera.t]), [0, 0, 0, 1]])
        rays.append(world.create_rays_pinhole(lens, pose, SIZE, SIZE))

    draws: list[Callable[[int], np.ndarray]] = [
        lambda view: rastrum.render(scene, cameras[view], ("depth",)).depth,
        lambda view: np.nan_to_num(world.cast_rays(rays[view])["t_hit"].numpy(), posinf=0),
    ]
    if np.isclose(draws[0](0), draws[1](0), rtol=1e-3).mean() < 0.999:
        sys.exit(f"{name}: the depths differ")
    times = [[[seconds(draw, view) for view in range(6)] for draw in draws] for _ in range(ROUNDS)]
    ours, theirs = 1000 * np.min(times, axis=0).mean(axis=1)
    print(
        f"{name} of {len(thing.faces):,} triangles: {ours:.1f} ms, Embree {theirs:.1f} ({theirs / ours:.2f}x)"
    )


if __name__ == "__main__":
    solid = rastrum.Material(double_sided=False)
    compare("A sphere", rastrum.shapes.sphere(slices=5746, stacks=2873, material=solid))
    compare("A knot", rastrum.shapes.torus_knot(segments=22_000, sides=750, material=solid))
