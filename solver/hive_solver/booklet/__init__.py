"""One offline HTML page on which to play puzzles, and which prints as a booklet."""
