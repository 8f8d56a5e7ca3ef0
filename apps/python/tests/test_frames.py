"""Frames against exact geometry."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from geometry import moved, points_of_depth, points_of_faces
from PIL import Image

import rastrum
from rastrum import Camera, Material, Mesh, Scene, render

ALL = ("color", "depth", "normals", "ids", "faces", "barycentrics", "mask")
Square = tuple[np.ndarray, np.ndarray]


def test_a_square_covers_its_pixels_in_every_output(square: Square, front: Camera) -> None:
    scene = Scene()
    scene.add(Mesh(*square, material=Material(color=(255, 0, 0), unlit=True)))
    frame = render(scene, front, ALL, background="white")
    inside = np.pad(np.ones((16, 16), bool), 8)
    assert np.array_equal(frame.mask, inside) and np.array_equal(frame.ids, inside)
    assert np.allclose(frame.depth, 5 * inside) and np.allclose(frame.normals, inside[..., None] * [0, 0, 1])
    assert np.array_equal(frame.color, np.where(inside[..., None], [255, 0, 0], 255))
    assert [frame.faces[22, 22], frame.faces[9, 9], frame.faces[0, 0]] == [0, 1, -1]
    kinds = [getattr(frame, name).dtype.name for name in ALL]
    assert kinds == ["uint8", "float32", "float32", "uint32", "int32", "float32", "bool"]
    assert np.array_equal(render(scene, front, background="none").color[..., 3], 255 * inside)
    assert np.array_equal(render(scene, front, "mask").mask, inside)
    with pytest.raises(AttributeError, match="outputs"):
        _ = render(scene, front).depth


def test_faces_and_barycentrics_rebuild_the_points_of_depth(things: Scene) -> None:
    random = np.random.default_rng(1)
    soup = Mesh(random.uniform(-1, 1, (60, 3)), random.integers(0, 60, (30, 3)), smooth=True)
    things.add(soup, moved(y=-1.5))
    # The last camera stands among the triangles, so that some are clipped.
    for camera in [*things.views(5, (90, 70)), Camera.look_at((0, -1.5, 0), (1, -1, 0), size=80, fov=100)]:
        frame = render(things, camera, ALL[1:])
        rebuilt = points_of_faces(things, frame.ids, frame.faces, frame.barycentrics)
        assert len(rebuilt) > 300
        assert np.quantile(np.abs(rebuilt - points_of_depth(camera, frame.depth)), 0.99) < 2e-3


def test_a_list_of_cameras_stacks_the_single_frames(things: Scene) -> None:
    cameras = things.views(11, (31, 17))
    stack = render(things, cameras, ALL)
    for nth, camera in enumerate(cameras):
        single = render(things, camera, ALL)
        assert all(np.array_equal(getattr(stack, name)[nth], getattr(single, name)) for name in ALL)
    assert Image.open(io.BytesIO(stack._repr_png_())).size == (8 * 31, 17)
    assert np.array_equal(Image.open(io.BytesIO(single._repr_png_())), single.color)
    assert np.max(Image.open(io.BytesIO(render(things, camera, "depth")._repr_png_()))) == 255


def test_poses_vertices_and_visibility_change_one_object(square: Square, front: Camera) -> None:
    scene, mesh = Scene(), Mesh(square[0] / 4, square[1], smooth=True)
    first, second = scene.add(mesh), scene.add(mesh, moved(x=1))
    assert render(scene, front, "ids").ids[16, [16, 24]].tolist() == [first.id, second.id] == [1, 2]
    first.pose = moved(y=1)
    second.vertices = square[0] @ [[0.25, 0, 0.25], [0, 0.25, 0], [0, 0, 0]]
    frame = render(scene, front, ALL)
    assert frame.ids[[16, 8], 16].tolist() == [0, 1] and np.array_equal(first.vertices, mesh.vertices)
    assert np.allclose(frame.normals[16, 24], np.array([-1, 0, 1]) / 2**0.5, atol=1e-5)
    first.visible = False
    assert np.unique(render(scene, front, "ids").ids).tolist() == [0, 2] and not first.visible
    with pytest.raises(ValueError, match="read-only"):
        first.pose[0, 3] = 1


def test_another_scene_moves_as_one(things: Scene) -> None:
    scene = Scene()
    scene.add(rastrum.shapes.sphere(0.1), moved(x=9))
    group = scene.add(things, moved(z=3), name="pair")
    group.pose = moved(y=2)
    assert [thing.name for thing in group.objects] == ["pair/knot", "pair/box"]
    assert np.allclose(group.objects[1].pose, moved(y=2) @ things.objects[1].pose)
    camera = things.frame(48)
    there = Camera.from_opengl(moved(y=2) @ camera.pose, 48, K=camera.K)
    difference = render(scene, there, quality="draft").color - render(
        things, camera, quality="draft"
    ).color.astype(int)
    assert np.abs(difference).mean() < 0.1


def test_colours_textures_lines_and_points(square: Square, front: Camera) -> None:
    def picture(mesh: Mesh, **look: Any) -> np.ndarray:
        scene = Scene()
        scene.add(mesh)
        return render(scene, front, shading="unlit", background="black", msaa=1, **look).color

    texture = np.kron([[[1.0], [0]], [[0], [0]]], np.ones((8, 8, 1))) * [1, 0.5, 0]
    textured = picture(Mesh(*square, uvs=[[0, 1], [1, 1], [1, 0], [0, 0]], texture=texture))
    assert textured[[11, 20], 11].tolist() == [[255, 128, 0], [0, 0, 0]]
    halves = picture(Mesh(*square, face_colors=[[10, 20, 30], [200, 100, 0]]))
    assert [halves[22, 22].tolist(), halves[9, 9].tolist()] == [[10, 20, 30], [200, 100, 0]]
    assert picture(Mesh(*square), color=(0.0, 0.0, 1.0))[16, 16].tolist() == [0, 0, 255]
    assert picture(Mesh(square[0], colors=np.ones((4, 3))), point_size=2).all(axis=2).sum() == 16
    assert picture(Mesh(square[0], lines=[[0, 1]]), line_width=2).any(axis=2).sum() == 32


def test_light_follows_the_cosine_law_in_every_spelling(square: Square, front: Camera) -> None:
    scene = Scene()
    scene.add(Mesh(*square, material=Material(color="white", ior=1)))
    for light in [
        (3**0.5, 0, 1),
        "1.7320508,0,1",
        [{"direction": np.array([3**0.5, 0, 1]), "color": (1.0, 1, 1)}],
    ]:
        # Half of white is 188 in sRGB.
        assert np.abs(render(scene, front, light=light, tonemap="none").color[16, 16] - 188.0).max() <= 1


def test_each_keyword_changes_the_picture(things: Scene, tmp_path: Path) -> None:
    Image.new("RGB", (8, 4), (200, 50, 50)).save(tmp_path / "sky.png")
    looks: list[dict[str, Any]] = [
        {},
        *({name: True} for name in ("ground", "edges", "outline")),
        {"outline": "f00"},
        {"quality": "draft"},
        {"background": "environment"},
        {"shading": "normals"},
        {"msaa": 1},
        {"environment": tmp_path / "sky.png"},
        {"environment": "none", "ambient": 0.5},
        {"environment_rotation": 90},
        {"exposure": 2},
        {"tonemap": "aces"},
        {"section": "x=0"},
    ]
    pictures = {render(things, things.frame(32), **look).color.tobytes() for look in looks}
    assert len(pictures) == len(looks)
    assert render(things, things.frame(32), ground=False, edges=None).color.tobytes() in pictures


def test_every_shape_is_drawn_and_has_its_size() -> None:
    shapes, ring = rastrum.shapes, [(0, 0), (2, 0), (2, 2), (0, 2)]
    sizes = [
        (shapes.cube((1, 2, 3)), [1, 2, 3]),
        (shapes.pyramid(1, 3), [1, 3, 1]),
        (shapes.octahedron(2), [4, 4, 4]),
        (shapes.sphere(2), [4, 4, 4]),
        (shapes.disc(2, 1), [4, 0, 4]),
        (shapes.cylinder(1, 3), [2, 3, 2]),
        (shapes.cone(1, 3), [2, 3, 2]),
        (shapes.capsule(1, 3), [2, 5, 2]),
        (shapes.torus(2, 1), [6, 2, 6]),
        (shapes.plane((1, 2)), [1, 0, 2]),
        (shapes.height_map([[0, 1, 0], [0, 3, 0]], (4, 2)), [4, 3, 2]),
        (shapes.surface(np.stack([*np.mgrid[:3, :5], np.zeros((3, 5))], axis=-1)), [2, 4, 0]),
        (shapes.tube([(0, 0, 0), (0, 3, 0)], 1), [2, 3, 2]),
        (shapes.lathe([(0, 0), (1, 0), (0, 3)]), [2, 3, 2]),
        (shapes.extrusion(ring, 3, holes=[np.array(ring) / 2 + 0.5]), [2, 2, 3]),
        (shapes.points(9000, region="sphere"), [2, 2, 2]),
        (shapes.icosphere(), [2, 2, 2]),
    ]
    for mesh, size in sizes:
        scene = Scene()
        scene.add(mesh)
        assert np.allclose(np.ptp(scene.bounds, axis=0), size, atol=0.02)
        assert render(scene, scene.frame(32), "mask").mask.sum() > 30
    assert [len(it().faces) for it in (shapes.tetrahedron, shapes.dodecahedron, shapes.icosahedron)] == [
        4,
        36,
        20,
    ]
