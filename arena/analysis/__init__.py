"""Turns records into scores, comparisons, ratings and reviews."""
