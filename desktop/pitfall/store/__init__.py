"""The files that are the truth, and the disposable index over them."""
