"""An autograder for Gradescope: `export` writes the zip, and `autograder` runs there."""
