"""`nbgrader_scores.py COURSE...`: print each student's points for each test cell, as JSON."""

import json
import sys

from nbgrader.api import Gradebook

points = {}
for course in sys.argv[1:]:
    with Gradebook(f"sqlite:///{course}/gradebook.db", "course") as gradebook:
        for submission in gradebook.assignment_submissions("homework"):
            grades = submission.notebooks[0].grades
            points[submission.student_id] = {grade.name: grade.score for grade in grades}
print(json.dumps(points))
