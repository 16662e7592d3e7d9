"""One offline HTML page about recorded runs."""
