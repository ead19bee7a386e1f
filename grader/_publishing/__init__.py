"""What an instructor hands on: a student kit, a new assignment, a Gradescope autograder."""
