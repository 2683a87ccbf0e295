from benchmarks.waiting import PATIENCE_S, wait_for

__all__ = ["PATIENCE_S", "wait_for"]
