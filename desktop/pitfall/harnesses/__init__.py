"""One module per harness: its events, its settings file, its session logs."""
