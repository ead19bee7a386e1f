"""What `grade batch` was asked to do, and how that changes the remembered settings."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader._authoring.folders import find_folder
from grader._classroom.lateness import parse_due, parse_percent, read_extensions
from grader._classroom.records import Settings
from grader._classroom.roster import read_roster
from grader._errors import UsageError
from grader._i18n import LANGUAGES, _, user_language

_SEEDS = 1 << 32


@dataclass(frozen=True, kw_only=True)
class Request:
    """None means as before, or the default."""

    source: Path
    out: Path
    assignment: str | None = None
    jobs: int | None = None
    seed: int | None = None
    roster: Path | None = None
    due: str | None = None
    late_penalty: str | None = None
    extensions: Path | None = None
    only: tuple[str, ...] = ()
    language: str | None = None
    scheduler: str | None = None
    sandbox: bool = True

    def applied_to(self, settings: Settings) -> Settings:
        language = (self.language or settings.language or user_language()).lower()
        if language not in LANGUAGES:
            raise UsageError(_("There is no language {name}; choose en or zh.", name=self.language))
        if self.seed is not None and self.seed >= _SEEDS:
            raise UsageError(_("The seed is too large; choose one below {limit}.", limit=_SEEDS))
        late = settings.late
        if self.due is not None:
            late = replace(late, due=parse_due(self.due))
        if self.late_penalty is not None:
            late = replace(late, percent_a_day=parse_percent(self.late_penalty))
        if self.extensions is not None:
            late = replace(late, extensions=read_extensions(self.extensions))
        if late.due is None and (self.late_penalty or self.extensions):
            raise UsageError(_("A late penalty or an extension needs a due date; add --due."))
        return replace(
            settings,
            seed=settings.seed if self.seed is None else self.seed,
            assignment=str(find_folder(self.assignment))
            if self.assignment
            else settings.assignment,
            language=language,
            roster=read_roster(self.roster) if self.roster else settings.roster,
            late=late,
        )
