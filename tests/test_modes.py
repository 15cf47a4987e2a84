import numpy as np
import pytest
from scipy import ndimage

from kdelib import kde, kde2d, level_tree, mode_tree


def test_two_points_split_when_h_is_half_their_distance():
    assert mode_tree([0, 2], [0.95, 1.05]).bandwidths.tolist() == [1.05, 0.95, 0.95]


def test_branches_last_once_they_start():
    z = np.random.default_rng(0).normal(size=100)
    tree = mode_tree(np.r_[z, z[:40] + 8])
    hs = np.unique(tree.bandwidths)[::-1]
    alive = [set(tree.branches[tree.bandwidths == h]) for h in hs]
    assert all(alive[i] <= alive[i + 1] for i in range(len(hs) - 1))
    assert np.abs(tree.modes[tree.branches == 1] - 8).max() < 2


@pytest.mark.parametrize("shape", [(300,), (40, 30)])
@pytest.mark.parametrize("digits", [1, 12])
def test_islands_are_the_connected_pieces_at_every_level(shape, digits):
    noise = np.random.default_rng(0).normal(size=shape)
    heights = np.exp(3 * ndimage.gaussian_filter(noise, 2)).round(digits)
    tree = level_tree(heights)
    assert (heights[tuple(tree.peaks.T)] == tree.tops).all()
    assert sorted(tree.slots) == list(range(len(tree.tops)))
    for level in np.quantile(heights, np.linspace(0, 1, 30)).clip(0.01):
        pieces, count = ndimage.label(heights >= level, np.ones((3,) * len(shape)))
        islands = tree.islands(level)
        assert np.sum((tree.tops >= level) & (tree.joins < level)) == count
        for piece in range(1, count + 1):
            (peak,) = set(islands[pieces == piece])
            assert pieces[tuple(tree.peaks[peak])] == piece
            assert tree.tops[peak] == heights[pieces == piece].max()
        assert (islands[pieces == 0] == -1).all()


def test_rounding_ripples_are_no_peaks():
    assert level_tree([0, 1e-17, 0, 2, 0, 0, 1, 0]).tops.tolist() == [2, 1]


def test_a_branch_stands_beside_its_parent():
    assert level_tree([9, 3, 4, 1, 8]).slots.tolist() == [0, 2, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: level_tree([]),
        lambda: level_tree([1, np.nan]),
        lambda: level_tree([1, 2]).islands(np.nan),
        lambda: mode_tree([1, 2], [0]),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError, match="must be"):
        call()


def test_a_whole_grid_or_a_sample_is_not_taken_for_heights():
    for density in (kde([0, 1, 5]), kde2d([0, 1, 5], [2, 0, 1])):
        with pytest.raises(TypeError, match="density alone"):
            level_tree(density.grid())
    with pytest.raises(TypeError, match="density alone"):
        level_tree(np.array(kde([10, 11, 15]).grid()))
    with pytest.raises(ValueError, match="not negative"):
        level_tree([0.3, -1.2, 0.8])


def test_the_default_tree_stops_short_of_rounding_and_reaches_far_apart_groups():
    z = np.random.default_rng(0).normal(size=1000)
    assert mode_tree((2 * z).round().clip(-4, 4)).branches.max() == 0
    assert mode_tree(z + 1000 * (np.arange(1000) % 2)).bandwidths.min() < 1
