"""Data sets, read as training code reads them."""

import json
import re
from pathlib import Path

import numpy as np
import pycolmap
import pytest
from geometry import points_of_depth, points_of_faces
from PIL import Image

import rastrum
from rastrum import Camera, Scene, render, write_data_set

ARRAYS = ("depth", "normals", "ids", "faces", "barycentrics")


@pytest.fixture
def cameras(things: Scene) -> list[Camera]:
    fitted = things.views(4, (64, 48), hemisphere=True, jitter=10, seed=3)
    return [
        *fitted,
        Camera.from_opencv([[90, 0, 20], [0, 70, 31.5], [0, 0, 1]], fitted[0].R, fitted[0].t, (50, 60)),
    ]


def test_the_files_hold_what_render_gives(things: Scene, cameras: list[Camera], tmp_path: Path) -> None:
    write_data_set(things, cameras, tmp_path, [*ARRAYS, "mask", "depth_png"], random_lights=True, seed=5)
    index = json.loads((tmp_path / "cameras.json").read_text())
    assert index["depth_scale"] == 1000 and len({str(view["lighting"]) for view in index["views"]}) == 5
    for camera, view in zip(cameras, index["views"], strict=True):
        frame = render(things, camera, ["color", *ARRAYS, "mask"], **view["lighting"])
        assert all(np.array_equal(np.load(tmp_path / view[name]), getattr(frame, name)) for name in ARRAYS)
        assert np.array_equal(Image.open(tmp_path / view["color"]), frame.color)
        assert np.array_equal(Image.open(tmp_path / view["mask"]), 255 * frame.mask)
        assert np.abs(np.array(Image.open(tmp_path / view["depth_png"])) / 1000 - frame.depth).max() < 5.1e-4
    with pytest.raises(ValueError, match="does not fit 16 bits"):
        write_data_set(things, cameras, tmp_path, "depth_png", depth_scale=1e5)


def test_pycolmap_puts_the_mesh_on_its_pixels(things: Scene, cameras: list[Camera], tmp_path: Path) -> None:
    write_data_set(things, cameras, tmp_path, ARRAYS, colmap=True)
    model = pycolmap.Reconstruction(tmp_path / "sparse/0")
    assert (model.num_images(), model.num_cameras()) == (5, 2)
    for image in model.images.values():
        ids, faces, weights = (np.load(tmp_path / f"{name}_{image.name[6:9]}.npy") for name in ARRAYS[2:])
        pixels = [image.project_point(point) for point in points_of_faces(things, ids, faces, weights)]
        assert len(pixels) > 100 and np.abs(pixels - (np.argwhere(ids)[:, ::-1] + 0.5)).max() < 0.02
    model.update_point_3d_errors()
    assert model.num_points3D() > 500 and model.compute_mean_reprojection_error() < 1e-6

    (tmp_path / "theirs").mkdir()
    model.write_text(tmp_path / "theirs")
    for ours, read in zip(cameras, rastrum.read_cameras(tmp_path / "theirs"), strict=True):
        assert np.allclose(ours.K, read.K) and np.allclose(ours.pose, read.pose) and ours.size == read.size


def test_the_rays_of_nerf_meet_the_mesh(things: Scene, cameras: list[Camera], tmp_path: Path) -> None:
    write_data_set(things, cameras[:4], tmp_path, ["depth", "mask"], nerf=True)
    file = json.loads((tmp_path / "transforms.json").read_text())
    focal = file["w"] / 2 / np.tan(file["camera_angle_x"] / 2)
    for camera, frame in zip(cameras, file["frames"], strict=False):
        depth = np.load(tmp_path / frame["file_path"].replace("color", "depth").replace("png", "npy"))
        v, u = np.nonzero(Image.open(tmp_path / frame["mask_path"]))
        rays = np.stack(
            [(u + 0.5 - file["cx"]) / focal, (file["cy"] - v - 0.5) / focal, -np.ones(len(u))], axis=1
        )
        pose = np.array(frame["transform_matrix"])
        assert np.allclose(
            pose[:3, 3] + rays * depth[v, u, None] @ pose[:3, :3].T, points_of_depth(camera, depth)
        )

    write_data_set(things, cameras, tmp_path, nerf=True)
    for name in ("transforms.json", "cameras.json"):
        for ours, read in zip(cameras, rastrum.read_cameras(tmp_path / name), strict=True):
            assert np.allclose(ours.K, read.K) and np.allclose(ours.pose, read.pose)


def test_jittered_views_stay_above_the_horizon_and_follow_their_seed(things: Scene) -> None:
    def directions(jitter: float, seed: int) -> np.ndarray:
        return np.array(
            [view.pose[:3, 2] for view in things.views(200, hemisphere=True, jitter=jitter, seed=seed)]
        )

    even, moved = directions(0, 1), directions(5, 1)
    assert moved[:, 1].min() >= 0 and np.allclose(even.mean(axis=0), [0, 0.5, 0], atol=0.01)
    assert 4 < np.degrees(np.arccos((even * moved).sum(axis=1))).max() < 5 * 2**0.5
    assert np.array_equal(moved, directions(5, 1)) and not np.allclose(moved, directions(5, 2))


def test_the_manual_runs(things: Scene, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    root = Path(__file__).parents[3]
    monkeypatch.chdir(tmp_path)
    things.save("chair.glb")
    for page in ("docs/python.md", "README.md"):
        blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
        assert blocks
        exec("\n".join(blocks), {})
