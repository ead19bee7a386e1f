"""Each peer in its fastest set-up without Docker. Both functions return seconds and scores.

otter-grader runs `grade_submission` in a process pool. nbgrader grades one notebook at a time, so
each process gets a course folder of its own, and kernels are killed rather than asked to end.
Setting up the assignment and reading nbgrader's scores are not timed.
"""

import json
import shutil
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.environments import HERE, BenchmarkError, Environment, fresh_folder, say
from benchmarks.four_questions import ASSIGNMENT, CHECKS
from benchmarks.notebooks import Notebook, code_cell, new_notebook, save
from benchmarks.runs import POOL, Scores, hand_in

_SUPPORT = (
    HERE / "drivers" / "peer_checks.py",
    ASSIGNMENT / "checks" / "cases.py",
    ASSIGNMENT / "reference.py",
)
_OTTER_FILE = """\
import peer_checks
from otter.test_files import test_case

OK_FORMAT = False
name = "{question}"
"""
_OTTER_CASE = """
@test_case(points=1)
def {check}(env):
    peer_checks.{check}(env)
"""
_NBGRADER_SETTINGS = """\
c.CourseDirectory.course_id = "course"
c.Execute.shutdown_kernel = "immediate"
"""


def run_otter(peer: Environment, notebooks: dict[str, Notebook], jobs: int) -> tuple[float, Scores]:
    folder = hand_in("peers-otter", notebooks)
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", '{"print_summary": false, "print_score": false}')
        for file in _SUPPORT:
            archive.write(file, f"files/{file.name}")
        for question, checks in CHECKS.items():
            tests = "".join(_OTTER_CASE.format(check=check) for check in checks)
            archive.writestr(f"tests/{question}.py", _OTTER_FILE.format(question=question) + tests)
    seconds = peer.time("python", "-P", POOL, "otter", jobs, "submissions", cwd=folder)
    return seconds, json.loads((folder / "results.json").read_bytes())


def run_nbgrader(
    peer: Environment, notebooks: dict[str, Notebook], jobs: int
) -> tuple[float, Scores]:
    folder, students = fresh_folder("peers-nbgrader"), list(notebooks)
    courses = [folder / f"course-{number}" for number in range(min(jobs, len(students)))]
    for number, course in enumerate(courses):
        source = course / "source" / "homework"
        save(_with_tests(notebooks[students[0]]), source / "answers.ipynb")
        for file in _SUPPORT:
            shutil.copy(file, source)
        (course / "nbgrader_config.py").write_text(_NBGRADER_SETTINGS)
        peer.run("nbgrader", "generate_assignment", "homework", cwd=course)
        for student in students[number :: len(courses)]:
            submitted = course / "submitted" / student / "homework" / "answers.ipynb"
            save(_with_tests(notebooks[student]), submitted)

    def autograde(course: Path) -> None:
        try:
            peer.run("nbgrader", "autograde", "homework", cwd=course)
        except BenchmarkError:  # kernels that start side by side now and then pick the same port
            say("nbgrader failed on a notebook, and goes on with what is left")
            peer.run("nbgrader", "autograde", "homework", cwd=course)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(courses)) as threads:
        list(threads.map(autograde, courses))
    seconds = time.perf_counter() - start

    reader = HERE / "drivers" / "nbgrader_scores.py"
    by_check = json.loads(peer.run("python", "-P", reader, *courses, cwd=folder))
    return seconds, {
        student: {question: sum(map(points.get, checks)) for question, checks in CHECKS.items()}
        for student, points in by_check.items()
    }


def _with_tests(notebook: Notebook) -> Notebook:
    """The notebook as nbgrader hands it out: answer cells marked, and test cells after each."""
    cells = []
    for cell in notebook["cells"]:
        if not (question := cell["metadata"].get("question")):
            cells.append(cell)
            continue
        cells.append(code_cell(cell["source"], nbgrader=_marks(question, solution=True)))
        for check in CHECKS[question]:
            marks = _marks(check, grade=True, locked=True, points=1)
            test = f"import peer_checks\npeer_checks.{check}(globals())"
            cells.append(code_cell(test, nbgrader=marks))
    return new_notebook(cells)


def _marks(cell_id: str, **kind: object) -> dict[str, object]:
    plain = dict.fromkeys(("solution", "grade", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": cell_id, **plain, **kind}
