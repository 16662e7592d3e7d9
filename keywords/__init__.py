"""The vocabulary, its prior, the question bank and the answer table. Ships in the archive."""
