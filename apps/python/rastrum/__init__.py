"""3D rendering without a GPU: NumPy in, NumPy out.

>>> scene = rastrum.load("chair.glb")
>>> frame = rastrum.render(scene, scene.frame(size=(640, 480)), outputs=("color", "depth"))
>>> frame.color.shape, frame.depth.shape
((480, 640, 3), (480, 640))
"""

import os

from . import _native, shapes
from ._camera import Camera, read_cameras
from ._drawing import Frame, render, write_data_set
from ._mesh import Material, Mesh
from ._scene import Object, Scene, load

__all__ = [
    "Camera",
    "Frame",
    "Material",
    "Mesh",
    "Object",
    "Scene",
    "load",
    "read_cameras",
    "render",
    "shapes",
    "write_data_set",
]
__version__ = _native.VERSION

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=lambda: _native.after_fork(False),
        after_in_child=lambda: _native.after_fork(True),
    )
