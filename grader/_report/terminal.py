"""The report in a terminal: a score table, then what to fix first."""

import io

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader._i18n import _, speaking
from grader._report import wording
from grader._report.digest import Digest, Task, is_started
from grader._report.plain import evidence_rows
from grader._result import CheckResult, Evidence, Result, Status

WIDEST = 100
_STYLES: dict[Status, str] = {"passed": "green", "missing": "dim", "review": "yellow"}
_ASCII_MARKS = str.maketrans("✓✗○•", "+x-*")


def print_report(result: Result, console: Console, *, every_check: bool = True) -> None:
    """Without `every_check`, the table has a row for each exercise and none for its checks."""
    screen, digest = _Screen(console), Digest(result)
    with speaking(result.language), console:
        screen.line(result.title, "bold")
        if result.file:
            screen.line(result.file, "dim")
        screen.blank()
        _print_scores(screen, result, every_check)
        screen.section(_("Notes"), list(result.notes))
        _print_fixes(screen, digest.to_fix)
        _print_to_do(screen, result, digest)
        _print_remarks(screen, result, digest)
        screen.blank()
        screen.line(wording.isolation_line(result), "dim")
        _print_total(screen, result, digest)


def print_changes(before: Result, after: Result, console: Console) -> None:
    """Say which checks came out differently since the previous run."""
    screen = _Screen(console)
    earlier = {check.id: check for check in before.checks()}
    with speaking(after.language), console:
        rows = []
        for check in after.checks():
            old = earlier.get(check.id)
            if old and (old.status, old.score) != (check.status, check.score):
                gain = f"{round(check.score - old.score, 2):+g}"
                name = screen.text(wording.check_name(check))
                rows.append([screen.mark(check.status), name, screen.text(gain)])
        screen.blank()
        if not rows:
            screen.line(_("No score has changed since the last save."), "bold")
            return
        old_score, new_score = wording.points(before.score), wording.out_of(after)
        screen.line(
            _("Since the last save: from {old} to {new}", old=old_score, new=new_score), "bold"
        )
        screen.grid(rows, indent=2)


def to_text(result: Result, *, every_check: bool = True) -> str:
    file = io.StringIO()
    console = Console(
        file=file, width=WIDEST, color_system=None, force_jupyter=False, legacy_windows=False
    )
    print_report(result, console, every_check=every_check)
    return file.getvalue()


class _Screen:
    """All text reaches the console through `text`, so none acts as markup or as an escape."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.width = min(console.width, WIDEST)

    def text(self, content: str, style: str = "") -> Text:
        encoding = self.console.encoding
        encodable = wording.printable(content).encode(encoding, "backslashreplace").decode(encoding)
        return Text(encodable.expandtabs(4), style, overflow="fold")

    def symbol(self, symbol: str, style: str = "") -> Text:
        return Text(
            symbol.translate(_ASCII_MARKS) if self.console.options.ascii_only else symbol, style
        )

    def mark(self, status: Status) -> Text:
        return self.symbol(wording.MARKS[status], _STYLES.get(status, "red"))

    def blank(self) -> None:
        self.console.line()

    def line(self, content: str, style: str = "", indent: int = 0) -> None:
        self.show(self.text(content, style), indent)

    def show(self, renderable: RenderableType, indent: int) -> None:
        padded = Padding(renderable, (0, 0, 0, indent), expand=False)
        options = self.console.options.update_width(self.width)
        for segments in self.console.render_lines(padded, options, pad=False):
            line = Text.assemble(*((part.text, part.style or "") for part in segments))
            line.rstrip()
            self.console.print(line, soft_wrap=True)

    def grid(self, rows: list[list[Text]], indent: int) -> None:
        """Rows of a mark or label, text that may wrap, and perhaps a score."""
        table = Table.grid(padding=(0, 1))
        for index in range(len(rows[0])):
            table.add_column(justify="right" if index == 2 else "left", no_wrap=index != 1)
        for row in rows:
            table.add_row(*row)
        self.show(table, indent)

    def heading(self, title: str) -> None:
        self.blank()
        self.line(title, "bold underline")

    def section(self, title: str, items: list[str]) -> None:
        if items:
            self.heading(title)
            self.grid([[self.symbol("•", "dim"), self.text(item)] for item in items], indent=2)


def _print_scores(screen: _Screen, result: Result, every_check: bool) -> None:
    rows = []
    for exercise in result.exercises:
        title = screen.text(exercise.title, "bold") + screen.text(
            f"  {exercise.id}", "dim not bold"
        )
        score = screen.text(wording.out_of(exercise), "bold")
        rows.append([screen.mark(wording.overall_status(exercise)), title, score])
        if every_check and is_started(exercise):
            rows += [_check_row(screen, check) for check in exercise.checks]
    if rows:
        screen.grid(rows, indent=0)


def _check_row(screen: _Screen, check: CheckResult) -> list[Text]:
    style = "dim" if check.status in ("passed", "missing") else ""
    name = wording.check_name(check)
    title = Text.assemble(screen.mark(check.status), " ", screen.text(name, style), overflow="fold")
    return [Text(), title, screen.text(wording.out_of(check), style)]


def _print_fixes(screen: _Screen, tasks: list[Task]) -> None:
    if tasks:
        screen.heading(_("What to fix first"))
    for number, task in enumerate(tasks, 1):
        screen.blank()
        gain = screen.text(f"  ({wording.points_to_gain(task)})", "dim not bold")
        screen.show(screen.text(f"{number}. {task.name}", "bold") + gain, indent=0)
        _print_in_full(screen, task.failures[0])
        rows = []
        for check, news in task.other_failures():
            rows.append([screen.mark(check.status), screen.text(check.title)])
            rows += [[Text(), screen.text(text, "dim")] for text in news]
        if rows:
            screen.line(_("Also not passed:"), "dim", indent=3)
            screen.grid(rows, indent=3)


def _print_in_full(screen: _Screen, check: CheckResult) -> None:
    rows = [[screen.mark(check.status), screen.text(check.title, "bold")]]
    if check.message:
        rows.append([Text(), screen.text(check.message)])
    if check.hint:
        rows.append([Text(), screen.text(_("Hint: {hint}", hint=check.hint), "cyan")])
    screen.grid(rows, indent=3)
    if check.evidence:
        _print_evidence(screen, check.evidence)


def _print_evidence(screen: _Screen, evidence: Evidence) -> None:
    # Expected stands right above Yours, so that the digits can be compared column by column.
    styles = {_("Expected"): "green", _("Yours"): "red"}
    rows = [
        [screen.text(f"{label} ", "dim"), screen.text(text, styles.get(label, ""))]
        for label, text in evidence_rows(evidence).items()
    ]
    if rows:
        screen.grid(rows, indent=5)
    if evidence.reproduce:
        screen.line(_("To see it yourself, run:"), "dim", indent=5)
        # Neither indented nor wrapped, so that it can be copied as it stands.
        screen.console.print(screen.text(evidence.reproduce, "magenta"), soft_wrap=True)


def _print_to_do(screen: _Screen, result: Result, digest: Digest) -> None:
    if not digest.to_write:
        return
    screen.heading(_("Still to write"))
    rows = []
    for exercise in result.exercises:
        if tasks := digest.to_write_in(exercise):
            rows.append([screen.mark("missing"), screen.text(wording.to_do_line(exercise, tasks))])
            rows += [[Text(), screen.text(task.reminder, "dim")] for task in tasks if task.reminder]
    screen.grid(rows, indent=2)


def _print_remarks(screen: _Screen, result: Result, digest: Digest) -> None:
    if digest.to_review:
        screen.heading(_("Awaiting review"))
        screen.line(wording.review_notice(), "dim")
    for check in digest.to_review:
        _print_in_full(screen, check)
    for title, items in wording.remarks(result, digest).items():
        screen.section(title, items)


def _print_total(screen: _Screen, result: Result, digest: Digest) -> None:
    style = "bold green" if result.full_marks and not result.unchecked else "bold"
    score = screen.text(_("Score: {score}", score=wording.out_of(result)), style)
    screen.show(Text.assemble(score, "  ", screen.text(wording.verdict(result, digest))), indent=0)
