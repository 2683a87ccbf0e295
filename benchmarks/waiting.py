import time

PATIENCE_S = 90


def wait_for(condition, what="a condition", every_s=0.01):
    """Return the condition's first true value. Patient, because the machine may be busy."""
    deadline_s = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline_s, f"gave up waiting for {what}"
        time.sleep(every_s)
    return value
