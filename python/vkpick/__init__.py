"""Which object and face is in each pixel, under the cursor or along a ray.

    scene = vkpick.Scene()                  # or vkpick.open("model.glb")
    scene.add(vertices, faces, name="wall")
    view = vkpick.View.pinhole(K, world_to_camera, width, height)
    images = scene.render(view)             # .objects, .faces, .depth and .barycentrics
    hit = scene.pick(view, x, y)
    rays = scene.cast(origins, directions)
"""

from ._errors import Error, ForkError, InvalidError, NoDriverError, NotFoundError
from ._query import Bitmap, Filter, Lasso, Rect
from ._results import Hit, Hits, Images, Pairs
from ._scene import Scene, open
from ._view import View

__all__ = [
    "Bitmap", "Error", "Filter", "ForkError", "Hit", "Hits", "Images", "InvalidError", "Lasso", "NoDriverError",
    "NotFoundError", "Pairs", "Rect", "Scene", "View", "open",
]
