"""The board in a browser, as the booklet and the analysis board share it."""
