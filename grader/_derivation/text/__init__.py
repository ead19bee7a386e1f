"""From an answer's text to parsed sides of equations."""
