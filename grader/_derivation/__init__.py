"""Reads a written derivation and checks it link by link, with numbers."""
