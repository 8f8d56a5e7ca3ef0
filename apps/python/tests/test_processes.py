"""Threads, forks, pickles, signals and memory."""

import copy
import json
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from geometry import moved

import rastrum
from rastrum import Mesh, Scene, render

ALL = ("color", "depth", "ids", "faces")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it forks, signals or reads /proc")


def picture(scene: Scene) -> bytes:
    frame = render(scene, scene.frame(48), ALL)
    return b"".join(getattr(frame, name).tobytes() for name in ALL)


def test_threads_draw_a_scene_while_another_moves_it(things: Scene) -> None:
    poses, expected = [moved(), moved(y=1)], set()
    camera, knot = things.frame(48), things.objects[0]
    for pose in poses:
        knot.pose = pose
        expected.add(render(things, camera).color.tobytes())

    def step(nth: int) -> bytes:
        knot.pose = poses[nth % 2]
        return render(things, camera).color.tobytes()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(step, range(120))) == expected


@on_linux
def test_a_child_draws_though_its_parent_was_drawing_when_it_forked(things: Scene) -> None:
    expected, is_done = picture(things), threading.Event()

    def keep_drawing() -> None:
        while not is_done.is_set():
            picture(things)

    thread = threading.Thread(target=keep_drawing)
    thread.start()
    try:
        for _ in range(10):
            child = multiprocessing.get_context("fork").Process(
                target=lambda: sys.exit(picture(things) != expected), daemon=True
            )
            child.start()
            child.join(60)
            assert child.exitcode == 0
    finally:
        is_done.set()
        thread.join()


def test_a_scene_pickles_with_its_objects_and_cameras(things: Scene, tmp_path: Path) -> None:
    things.add(
        Mesh(np.eye(3), [[0, 0, 1], [0, 1, 2], [2, 1, 0]], colors=np.eye(3)), moved(x=-2), name="two\nlines"
    )
    things.add(rastrum.shapes.points(50), moved(y=2))
    things.save(tmp_path / "things.glb")
    for scene in [things, rastrum.load(tmp_path / "things.glb")]:
        scene.up = "z"
        hidden = scene.add(rastrum.shapes.cube(), moved(z=2))
        hidden.visible = False
        twin, twin_hidden, camera = pickle.loads(pickle.dumps((scene, hidden, scene.frame(9))))
        assert picture(twin) == picture(scene) and np.allclose(camera.pose, scene.frame(9).pose)
        assert [thing.name for thing in twin.objects] == [thing.name for thing in scene.objects]
        twin_hidden.visible = True
        assert picture(twin) != picture(scene)
        hidden.visible = True
        assert picture(twin) == picture(scene)
    assert pickle.loads(pickle.dumps(Scene())).objects == []
    assert np.array_equal(copy.deepcopy(Mesh(np.eye(3), [[2, 0, 1]])).faces, [[2, 0, 1]])


@on_linux
def test_ctrl_c_stops_a_picture_that_would_take_hours(things: Scene) -> None:
    # The timer's thread can run only if the GIL is free.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        render(things, things.views(5000, 256), quality="high")
    assert render(things, things.frame(16), "mask").mask.any()


@on_linux
def test_memory_stays_level(square: tuple[np.ndarray, np.ndarray], front: rastrum.Camera) -> None:
    scene, frames = Scene(), int(os.environ.get("RASTRUM_FRAMES", "5000"))
    thing = scene.add(Mesh(*square))

    def pages_after(count: int) -> int:
        for nth in range(count):
            thing.pose, thing.vertices = moved(x=nth / count), square[0] * (nth + 1) / count
            render(scene, front, ALL, quality="draft")
        return int(Path("/proc/self/statm").read_text().split()[1])

    before = pages_after(500)
    assert pages_after(frames) - before < 128


def test_an_animated_scene_keeps_the_order_of_its_objects(tmp_path: Path) -> None:
    numbers = np.float32([*np.eye(3).ravel(), 0, 1, 0, 0, 0, 2, 0, 0])
    (tmp_path / "data.bin").write_bytes(numbers.tobytes())
    lists = [(0, 3, "VEC3"), (36, 2, "SCALAR"), (44, 2, "VEC3")]
    slide = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [1]}],
        # The child comes first, though a hierarchy lists it last.
        "nodes": [{"mesh": 0}, {"mesh": 0, "children": [0], "scale": [0.5, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"channels": [slide], "samplers": [{"input": 1, "output": 2}]}],
        "accessors": [
            {"bufferView": 0, "byteOffset": start, "componentType": 5126, "count": count, "type": kind}
            for start, count, kind in lists
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "buffers": [{"byteLength": 68, "uri": "data.bin"}],
    }
    (tmp_path / "model.gltf").write_text(json.dumps(model))
    scene = rastrum.load(tmp_path / "model.gltf")
    camera = scene.frame(48, margin=0.3)
    first, second = (render(it, camera, "ids", time=1).ids for it in (scene, copy.deepcopy(scene)))
    assert np.array_equal(first, second) and np.unique(first).tolist() == [0, 1, 2]
