"""What one submission may use. An assignment overrides these under `[limits]`."""

from typing import Annotated

import msgspec

Positive = Annotated[float, msgspec.Meta(gt=0)]
MEGABYTE = 1 << 20


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds count only while the student's code runs or sleeps, not while it waits for a core."""

    statement_seconds: Positive = 20  # one top-level statement that an answer depends on
    demo_seconds: Positive = 15  # all other top-level statements together
    call_seconds: Positive = 10  # one call of a graded function
    submission_seconds: Positive = 600
    memory_mb: Positive = 2048
    output_mb: Positive = 1
    value_mb: Positive = 8  # one returned value
    file_mb: Positive = 50
    code_mb: Positive = 1  # the code in the file, without saved outputs
    nesting: Annotated[int, msgspec.Meta(gt=0)] = 100  # of the notebook's JSON
