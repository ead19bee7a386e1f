"""All that runs beside student code. It imports nothing else of the grader."""

MAX_TEXT = 1000  # characters of an error message, or of what a call printed
GRADING_VARIABLE = "PROPGRADE_GRADING"  # set in a kernel, where `check()` must do nothing
HOME_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
