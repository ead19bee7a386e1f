"""What an instructor writes an assignment with, and how its folder is loaded."""
