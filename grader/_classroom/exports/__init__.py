"""Sheets to upload to a learning platform."""
