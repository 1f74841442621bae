"""Most of a page is blank. The detector's time goes by area, so it is shown the marked parts, packed close."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

# In the detector's pixels, in which ordinary print is about ten tall.
MARGIN_ACROSS, MARGIN_DOWN = 9, 5
GUTTER_ACROSS, GUTTER_DOWN = 16, 8
"""Between tiles. Any closer, and the detector lets a line lean towards its new neighbours."""
GRID = 32
"""The detector takes sides that are multiples of this."""
CROWDED = 0.55
"""A page whose mosaic is over this share of its size is shown whole: the detector is surer in context."""
MIN_CONTRAST = 14
"""Grey levels. Print that is fainter cannot be read."""


class _Tile(NamedTuple):
    label: int
    on_page: tuple[slice, slice]
    in_mosaic: tuple[slice, slice]


def heat_map(grey: np.ndarray, detector: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """What `detector` would make of the whole picture."""
    _, labels, blocks, _ = cv2.connectedComponentsWithStats(_marked(grey))
    tiles, height = _packed(blocks[1:, :4].tolist(), grey.shape[1])
    if height > CROWDED * len(grey):
        return detector(grey)[0]
    heat = np.zeros(grey.shape, np.float32)
    if tiles:
        mosaic = np.full((height, grey.shape[1]), np.median(grey[::8, ::8]), np.uint8)
        for tile in tiles:
            mosaic[tile.in_mosaic] = grey[tile.on_page]
        found = detector(mosaic)[0]
        for tile in tiles:
            np.copyto(heat[tile.on_page], found[tile.in_mosaic], where=labels[tile.on_page] == tile.label)
    return heat


def _marked(grey: np.ndarray) -> np.ndarray:
    """Where there is anything but paper and rules, with a margin. Rules would join a table into one block."""
    smooth = cv2.blur(grey, (2, 2))
    # Print changes from ink to paper both across and down. A rule does so only one way.
    across, down = (cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, way) for way in (_box(1, 5), _box(5, 1)))
    edges = (np.minimum(across, down) > MIN_CONTRAST).astype(np.uint8)
    return cv2.dilate(edges, _box(2 * MARGIN_DOWN + 1, 2 * MARGIN_ACROSS + 1))


def _packed(blocks: list[list[int]], width: int) -> tuple[list[_Tile], int]:
    """Tallest first, each block goes on the first shelf that has room. Also gives the height of all shelves."""
    tiles: list[_Tile] = []
    filled: dict[int, int] = {}
    height = 0
    for label, (x, y, wide, tall) in sorted(enumerate(blocks, 1), key=lambda each: -each[1][3]):
        top = next((top for top, used in filled.items() if used + wide <= width), height)
        left = filled.get(top, 0)
        filled[top], height = left + wide + GUTTER_ACROSS, max(height, top + tall + GUTTER_DOWN)
        tiles.append(
            _Tile(label, np.s_[y : y + tall, x : x + wide], np.s_[top : top + tall, left : left + wide])
        )
    return tiles, height + -height % GRID


def _box(rows: int, columns: int) -> np.ndarray:
    return np.ones((rows, columns), np.uint8)
