"""Reads a stranger's question, once, for every part that needs it. Start at reader.py."""
