"""One module per harness, each with a `HARNESS`. The hook imports these: keep their tops light."""
