"""Parts that the tabs and dialogs are built from."""
