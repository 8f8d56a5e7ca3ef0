"""What is accepted, and how the rest is refused."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import trimesh
from geometry import moved
from PIL import Image

import rastrum
from rastrum import Camera, Material, Mesh, Scene, render

Square = tuple[np.ndarray, np.ndarray]
TRIANGLE = np.eye(3)


def test_any_type_order_and_stride_is_the_same_mesh(square: Square) -> None:
    def layouts(array: np.ndarray, kinds: list[str]) -> list:
        odd = np.frombuffer(b"\0" + array.astype(kinds[0]).tobytes(), kinds[0], offset=1).reshape(array.shape)
        strided = np.repeat(array[::-1], 2, axis=1)[::-1, ::2]
        return [odd, strided, np.asfortranarray(array), array.tolist(), *(array.astype(it) for it in kinds)]

    vertices, faces = square
    for given in zip(
        layouts(vertices, ["f4", "f2", ">f8", "i1"]), layouts(faces, ["u4", "u1", ">i8", "f4"]), strict=True
    ):
        mesh = Mesh(*given)
        assert np.array_equal(mesh.vertices, vertices) and np.array_equal(mesh.faces, faces)


def one_triangle() -> tuple[Scene, Camera]:
    scene = Scene()
    scene.add(Mesh(TRIANGLE, [[0, 1, 2]]))
    return scene, scene.frame(8)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Mesh(np.zeros((3, 2))), r"vertices must have the shape \(N, 3\), not \(3, 2\)"),
        (lambda: Mesh([[0, 0, np.nan]]), r"vertices must be finite, and is not at \[0, 2\]"),
        (lambda: Mesh([[0, 0, 1e300]]), "finite"),
        (lambda: Mesh([[0, 0, 0], [1]]), "vertices"),
        (lambda: Mesh("text"), "real numbers"),
        (lambda: Mesh(TRIANGLE, [[0, 1, 3]]), "index 3, out of range for 3 vertices"),
        (lambda: Mesh(TRIANGLE, [[0, 1, -1]]), "index -1"),
        (lambda: Mesh(TRIANGLE, [[0, 1, 2**32 + 2]]), "out of range"),
        (lambda: Mesh(TRIANGLE, [[0, 1, 1.5]]), "whole numbers"),
        (lambda: Mesh(TRIANGLE, normals=np.ones((2, 3))), "normals must have the shape"),
        (lambda: Mesh(TRIANGLE, colors=255.0 * TRIANGLE), "colors must run from 0 to 1"),
        (lambda: Mesh(TRIANGLE, texture=np.ones((2, 2, 3))), "needs uvs"),
        (lambda: Mesh(TRIANGLE, uvs=np.ones((3, 2)), texture=np.ones((1, 20000))), "limit"),
        (lambda: Mesh(TRIANGLE, material=Material(roughness=2)), "roughness"),
        (lambda: rastrum.shapes.sphere(slices=-1), "slices"),
        (lambda: rastrum.shapes.sphere(slices=10**5, stacks=10**5), "limit"),
        (lambda: rastrum.shapes.surface(np.zeros((0, 1, 3))), "cells"),
        (lambda: Scene().add(TRIANGLE), "not ndarray"),
        (lambda: Scene().add(Mesh(TRIANGLE), moved(x=1).T), "transposed"),
        (lambda: Scene().add(Mesh(TRIANGLE)).set_vertices(np.ones((2, 3))), "2 positions"),
        (lambda: Scene("w"), "up: expected an axis"),
        (lambda: Scene().frame(0), "size"),
        (lambda: Scene().frame(20000), "limit"),
        (lambda: Scene().frame(fov=200), "fov: expected a number from"),
        (lambda: Camera.from_opencv(np.eye(3), 2 * np.eye(3), [0, 0, 0], 8), "R is not a rotation"),
        (lambda: render(*one_triangle(), "colour"), "none of the outputs"),
        (lambda: render(*one_triangle(), quality="best"), "quality: expected one of draft"),
        (lambda: render(*one_triangle(), qualty="draft"), "no keyword 'qualty'"),
        (lambda: render(*one_triangle(), light=(0, 0, 0)), "light: a direction needs a length"),
        (lambda: render(*one_triangle(), variant="red"), "no variant red"),
        (lambda: render(Scene(), [Scene().frame(8), Scene().frame(9)]), "one size"),
    ],
)
def test_what_is_wrong_is_named(call: Callable[[], object], words: str) -> None:
    with pytest.raises((ValueError, TypeError), match=words):
        call()


def test_files_fail_by_name_and_warn_of_what_they_lack(tmp_path: Path) -> None:
    model = tmp_path / "model.obj"
    with pytest.raises(FileNotFoundError, match=r"model\.obj"):
        rastrum.load(model)
    model.write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match=r"model\.obj"):
        rastrum.load(model)
    model.write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match="limit"):
        rastrum.load(model, limits={"file_bytes": 9})
    with pytest.warns(UserWarning, match=r"gone\.mtl"):
        scene = rastrum.load(model)
    with pytest.raises(ValueError, match="replace an input"):
        scene.save(model)


def test_objects_of_trimesh_keep_their_places_and_colours(square: Square, front: Camera) -> None:
    def picture(thing: object) -> np.ndarray:
        scene = Scene()
        scene.add(thing)
        return render(scene, front, shading="unlit", background="black", point_size=2, line_width=2).color

    vertices, faces = square
    painted = trimesh.Trimesh(vertices, faces, face_colors=[[255, 0, 0], [0, 0, 255]], process=False)
    assert picture(painted)[[22, 9], [22, 9]].tolist() == [[255, 0, 0], [0, 0, 255]]
    whole = trimesh.Scene()
    whole.add_geometry(painted, transform=moved(x=1))
    assert np.array_equal(picture(whole), np.roll(picture(painted), 8, axis=1))

    top_green = Image.fromarray(np.repeat(np.uint8([[[0, 255, 0]], [[0, 0, 0]]]), 8, axis=0))
    for material in [None, trimesh.visual.material.PBRMaterial(baseColorTexture=top_green)]:
        visual = trimesh.visual.TextureVisuals(
            uv=(vertices[:, :2] + 1) / 2, image=top_green, material=material
        )
        assert picture(trimesh.Trimesh(vertices, faces, visual=visual))[[11, 20], 16, 1].tolist() == [255, 0]
    assert picture(trimesh.PointCloud(vertices, colors=[0, 255, 0]))[7, 7].tolist() == [0, 255, 0]
    assert picture(trimesh.load_path(vertices[:3])).any(axis=2)[[23, 16, 16], [16, 23, 16]].tolist() == [
        True,
        True,
        False,
    ]
