"""A course of one's own, copied from the book."""
