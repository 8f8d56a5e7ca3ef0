import numpy as np
import pytest

import rastrum


@pytest.fixture
def square() -> tuple[np.ndarray, np.ndarray]:
    """From -1 to 1 in the plane z = 0. Its first face is the lower right half."""
    return np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), np.array([[0, 1, 2], [0, 2, 3]])


@pytest.fixture
def front() -> rastrum.Camera:
    """It sees from -2 to 2 in the plane z = 0, from 5 away, with 8 pixels to a unit."""
    K = [[40, 0, 15.5], [0, 40, 15.5], [0, 0, 1]]
    return rastrum.Camera.from_opencv(K, np.diag([1, -1, -1]), [0, 0, 5], size=(32, 32))


@pytest.fixture
def things() -> rastrum.Scene:
    """Two objects, of which one is textured and the other sheared and mirrored."""
    scene = rastrum.Scene()
    texture = np.random.default_rng(0).integers(0, 256, (8, 8, 3))
    scene.add(rastrum.shapes.torus_knot(texture=texture), name="knot")
    pose = [[-0.4, 0.1, 0, 1.2], [0, 0.4, 0, 0.3], [0, 0, 0.5, 0], [0, 0, 0, 1]]
    scene.add(rastrum.shapes.cube(material=rastrum.Material(color="#e0a030")), pose, name="box")
    return scene
