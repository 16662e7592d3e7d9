"""Builds submission.tar.gz, and validates any submission as Kaggle would."""

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1
