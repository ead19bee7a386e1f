"""From a running submission to one immutable result."""
