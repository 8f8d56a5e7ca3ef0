"""What a user would write to get from arrays to points."""

import numpy as np

import rastrum


def moved(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def points_of_depth(camera: rastrum.Camera, depth: np.ndarray) -> np.ndarray:
    v, u = np.nonzero(depth)
    rays = np.stack([u, v, np.ones_like(u)], axis=1) @ np.linalg.inv(camera.K).T
    return (rays * depth[v, u, None] - camera.t) @ camera.R


def points_of_faces(
    scene: rastrum.Scene, ids: np.ndarray, faces: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    points = np.zeros(weights.shape)
    for thing in scene.objects:
        seen = ids == thing.id
        own = np.einsum("nc,ncx->nx", weights[seen], thing.vertices[thing.faces[faces[seen]]])
        points[seen] = own @ thing.pose[:3, :3].T + thing.pose[:3, 3]
    return points[ids > 0]
