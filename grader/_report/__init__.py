"""Renders a result for a terminal, a browser or a program."""
