"""The numerics of the book: overplotting, densities, transforms and clusters."""

from kdelib.bandwidth import cross_validation_curve, select_bandwidth
from kdelib.climbing import MeanShift, mean_shift, mean_shift_paths
from kdelib.clustering.choosing_k import Elbow, Gap, elbow, gap_statistic
from kdelib.clustering.k_means import Clustering, Step, kmeans, kmeans_steps
from kdelib.clustering.silhouettes import silhouette, silhouette_widths
from kdelib.clustering.voronoi import voronoi_cells
from kdelib.density.density2d import Contour, Density2D, kde2d
from kdelib.density.estimate import Density, kde
from kdelib.kernels import KERNELS
from kdelib.modes import LevelTree, ModeTree, level_tree, mode_tree
from kdelib.overplotting import (
    Bins,
    Raster,
    Stacks,
    hexbin,
    ink,
    jitter,
    raster,
    square_bins,
    stacks,
)
from kdelib.straightening import Line, Suggestion, fit_line, suggest_powers
from kdelib.tables.reading import read_columns, read_table
from kdelib.transforms import LADDER, BoxCox, boxcox, inverse_power, power

__all__ = [
    "KERNELS",
    "LADDER",
    "Bins",
    "BoxCox",
    "Clustering",
    "Contour",
    "Density",
    "Density2D",
    "Elbow",
    "Gap",
    "LevelTree",
    "Line",
    "MeanShift",
    "ModeTree",
    "Raster",
    "Stacks",
    "Step",
    "Suggestion",
    "boxcox",
    "cross_validation_curve",
    "elbow",
    "fit_line",
    "gap_statistic",
    "hexbin",
    "ink",
    "inverse_power",
    "jitter",
    "kde",
    "kde2d",
    "kmeans",
    "kmeans_steps",
    "level_tree",
    "mean_shift",
    "mean_shift_paths",
    "mode_tree",
    "power",
    "raster",
    "read_columns",
    "read_table",
    "select_bandwidth",
    "silhouette",
    "silhouette_widths",
    "square_bins",
    "stacks",
    "suggest_powers",
    "voronoi_cells",
]
