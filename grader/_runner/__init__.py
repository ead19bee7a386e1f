"""Starts kernels, talks to them, and holds them to their limits."""
