"""k-means: finding the clusters, choosing how many, and judging them."""
