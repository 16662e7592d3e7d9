"""Maps a job over items, and keeps the records, so that any run resumes."""
