"""Brings grades.csv, the reports and the class page into line with the gradebook."""

from collections.abc import Iterator

from grader._classroom.gradebook import Gradebook
from grader._classroom.outputs import reports
from grader._classroom.outputs.class_page import write_class_page
from grader._classroom.outputs.overview import Overview
from grader._classroom.outputs.wording import shown_points
from grader._classroom.standings import Register
from grader._classroom.tables import as_text, write_table
from grader._i18n import speaking


def publish(gradebook: Gradebook) -> Register:
    folder, register, overview = gradebook.folder, Register(gradebook), Overview()
    written, stamps = gradebook.stamps(), {}
    with speaking(register.settings.language or "en"):
        for student in written.keys() - {standing.student for standing in register.standings}:
            for file in reports.report_files(folder, student):
                file.unlink(missing_ok=True)
        for standing, outcome, result in register.settle():
            student = standing.student
            stamps[student] = reports.stamp(standing, result, register.paper)
            is_there = all(file.exists() for file in reports.report_files(folder, student))
            if written.get(student) != stamps[student] or not is_there:
                gradebook.forget_stamp(student)  # in case we are killed before the last line
                if outcome and result:
                    texts = reports.adjusted_report(standing, outcome, result)
                else:
                    texts = reports.notice(standing, register.paper)
                reports.write_report(folder, student, *texts)
            if result:
                overview.add(standing, result)
        gradebook.set_stamps(stamps)
        write_class_page(folder, register, overview)
    write_table(folder / "grades.csv", _grade_rows(register))
    return register


def _grade_rows(register: Register) -> Iterator[list[str]]:
    exercises = list(register.paper.points)
    yield ["student", "name", "status", "score", "max_score", *exercises]
    for standing in register.standings:
        numbers = [standing.score, standing.max_score, *map(standing.points.get, exercises)]
        texts = [as_text(standing.student), as_text(standing.name), standing.status]
        yield [*texts, *map(shown_points, numbers)]
