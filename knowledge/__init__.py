"""Builds the arrays in keywords/ from their source text."""
