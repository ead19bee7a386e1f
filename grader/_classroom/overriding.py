"""`grade override`: records the instructor's points, and brings the outputs up to date."""

import getpass
from datetime import datetime
from pathlib import Path

from grader._classroom.gradebook import open_gradebook
from grader._classroom.matching import Person, match
from grader._classroom.outputs.publishing import publish
from grader._classroom.outputs.wording import describe_override, shown_points
from grader._classroom.records import Override, Paper
from grader._classroom.standings import Register, Standing
from grader._classroom.tables import parse_number
from grader._errors import UsageError
from grader._i18n import _
from grader._report.wording import printable


def set_points(folder: Path, student: str, exercise: str, points: str, why: str) -> list[str]:
    """Returns the exercise's history and the student's new score."""
    if not why.strip():
        raise UsageError(_("An override needs a reason; give it with --why."))
    with open_gradebook(folder) as gradebook:
        register = Register(gradebook)
        standing = _find(student, register.standings)
        exercise = _exercise(exercise, register.paper)
        override = Override(
            student=standing.student,
            exercise=exercise,
            points=_points(points, register.paper.points[exercise]),
            why=printable(why.strip()),
            who=_user(),
            made=datetime.now().astimezone().replace(microsecond=0),
            digest=standing.digest,
        )
        gradebook.add_override(override)
        register = publish(gradebook)
    standing = _find(standing.student, register.standings)
    history = [
        o for o in register.history if (o.student, o.exercise) == (standing.student, exercise)
    ]
    return [*map(describe_override, history), _new_score(standing, register.paper)]


def _find(student: str, standings: list[Standing]) -> Standing:
    if exact := [standing for standing in standings if standing.student == student]:
        return exact[0]
    if partners := match([Person((student,))], [s.person for s in standings]).partners:
        return standings[partners[0]]
    raise UsageError(
        _(
            "{student} is not the id or name of exactly one student; use the first column of "
            "grades.csv.",
            student=student,
        )
    )


def _exercise(requested: str, paper: Paper) -> str:
    if requested not in paper.points:
        raise UsageError(
            _(
                "There is no exercise {name}; choose from {choices}.",
                name=requested,
                choices=", ".join(paper.points),
            )
        )
    return requested


def _points(text: str, worth: float) -> float | None:
    if text.lower() == "auto":
        return None
    points = parse_number(text)
    if points is None or points > round(worth, 6):
        raise UsageError(
            _(
                "“{text}” will not do as points; give a number from 0 to {most}, or auto.",
                text=text,
                most=shown_points(worth),
            )
        )
    return points


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "?"


def _new_score(standing: Standing, paper: Paper) -> str:
    if standing.score is None:
        return _(
            "{student} has no score until these have points too: {exercises}.",
            student=standing.student,
            exercises=", ".join(e for e in paper.points if e not in standing.points),
        )
    return _(
        "{student} now has {score} of {most} points.",
        student=standing.student,
        score=shown_points(standing.score),
        most=shown_points(standing.max_score),
    )
