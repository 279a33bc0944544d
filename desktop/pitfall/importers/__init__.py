"""One module per store that can be imported."""
