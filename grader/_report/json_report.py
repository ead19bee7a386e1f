"""The JSON report: the result itself, without its images."""

import json

import msgspec

from grader._errors import UsageError
from grader._i18n import _
from grader._result import REPORT_FORMAT, Result


class _Header(msgspec.Struct):
    format: int


def to_json(result: Result) -> str:
    report = msgspec.to_builtins(result, builtin_types=(bytes,))
    for exercise in report["exercises"]:
        for check in exercise["checks"]:
            del check["figures"]
    text = json.dumps(report, ensure_ascii=False, indent=2) + "\n"
    # A student's string may hold a lone surrogate, which UTF-8 cannot.
    return text.encode("utf-8", "replace").decode("utf-8")


def from_json(text: str) -> Result:
    try:
        found = msgspec.json.decode(text, type=_Header).format
        if found > REPORT_FORMAT:
            raise UsageError(
                _(
                    "This report has format {found}, from a newer propgrade; upgrade to read it.",
                    found=found,
                )
            )
        return msgspec.json.decode(text, type=Result)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(
            _("This is not a propgrade report ({error}); grade the file again.", error=error)
        ) from None
