import numpy as np
import pytest
from matplotlib.path import Path

from kdelib import voronoi_cells

BOX = ((0, 4), (0, 2))


def area(ring):
    x, y = ring.T
    return (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


@pytest.mark.parametrize("k", [1, 2, 3, 20])
def test_cells_tile_the_box_and_hold_their_nearest_points(k):
    rng = np.random.default_rng(k)
    centers, probes = rng.random((k, 2)) * (4, 2), rng.random((500, 2)) * (4, 2)
    nearest = np.linalg.norm(probes[:, None] - centers, axis=2).argmin(axis=1)
    cells = voronoi_cells(centers, BOX)
    assert sum(map(area, cells)) == pytest.approx(8)
    for j, ring in enumerate(cells):
        assert (Path(ring).contains_points(probes) == (nearest == j)).all()


def test_collinear_repeated_and_outside_centres():
    cells = voronoi_cells([(1, 1), (3, 1), (1, 1), (50, 1)], BOX)
    assert [area(ring) for ring in cells] == [4, 4, 0, 0]


@pytest.mark.parametrize(
    ("centers", "extent", "name"),
    [([1, 2], BOX, "centers"), ([(1, np.nan)], BOX, "centers"), ([(1, 1)], (0, 4), "extent")],
)
def test_bad_input_is_refused(centers, extent, name):
    with pytest.raises(ValueError, match=f"{name} must"):
        voronoi_cells(centers, extent)
