"""A file in, named columns out."""
