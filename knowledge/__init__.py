"""Builds the knowledge base: from the text in keywords/source to the arrays in keywords/."""
