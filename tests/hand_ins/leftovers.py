"""What a run leaves behind, if its temporary folder was one of its own."""

import psutil


def processes_in(temporary):
    found = psutil.process_iter(["cwd"])
    return [process for process in found if (process.info["cwd"] or "").startswith(str(temporary))]


def leftovers(temporary):
    return [*processes_in(temporary), *temporary.iterdir()]
