"""The process that `standin.listening` starts: a Panel that prints its reports and obeys standard input."""

import json
import sys
import time
from pathlib import Path

from hardware.panel import Panel


def report(*values):
    sys.stdout.write(json.dumps(values) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    with Panel(
        *json.loads(sys.argv[1]),
        on_press=lambda pin, at_ns: report("presses", pin, at_ns, time.monotonic_ns()),
        on_status=lambda status: report("statuses", status.code, status.values),
    ) as panel:
        for line in sys.stdin:
            order, value = json.loads(line)
            if order == "light":
                panel.light(value)
            else:
                report("files", Path(value).exists())
