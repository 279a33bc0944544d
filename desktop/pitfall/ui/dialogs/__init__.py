"""Dialogs. They open without blocking, so the window behind them stays up to date."""
