"""Plays one episode under Kaggle's rules."""
