"""From a parsed side to its possible meanings, and their values."""
