"""pytest as a second front end."""
