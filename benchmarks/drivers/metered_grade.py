"""The `grade` command, which on leaving writes its own peak memory, in KiB, to peak.txt.

`getrusage` will not do: its peak is carried over from the process that started this one.
"""

import re
from pathlib import Path

from grader._cli.main import main

try:
    main()
finally:
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    Path("peak.txt").write_text(peak[1])
