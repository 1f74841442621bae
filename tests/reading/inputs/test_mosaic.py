import numpy as np
import pytest

from pipeline.reading.inputs.ocr import mosaic


def marked_page(seed, marks):
    rng = np.random.default_rng(seed)
    page = np.full((960, 672), 255, np.uint8)
    for _ in range(marks):
        top, left, length = rng.integers(950), rng.integers(660), rng.integers(4, 200)
        page[top : top + 7, left : left + length : 3] = rng.integers(0, 200)
    return page


def heat_and_pixels_shown(page):
    shown = []

    def darkness(picture):
        assert picture.shape[0] % 32 == picture.shape[1] % 32 == 0
        shown.append(picture.size)
        return (255 - picture[None]).astype(np.float32)

    return mosaic.heat_map(page, darkness), sum(shown)


@pytest.mark.parametrize("seed", range(5))
def test_a_sparse_page_gives_the_same_heat_from_far_fewer_pixels(seed):
    page = marked_page(seed, 40)
    heat, shown = heat_and_pixels_shown(page)
    assert (heat == 255 - page).all()
    assert shown < page.size / 3


@pytest.mark.parametrize(("marks", "share"), [(0, 0), (2000, 1)])
def test_a_blank_page_is_not_shown_and_a_crowded_one_is_shown_whole(marks, share):
    page = marked_page(0, marks)
    heat, shown = heat_and_pixels_shown(page)
    assert (heat == 255 - page).all()
    assert shown == share * page.size
