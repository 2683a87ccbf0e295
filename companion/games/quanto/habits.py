"""What a table's own habits say about a card. A forgotten refill makes the next discard look like one."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from companion.games.quanto.trails import Visit

# A habit has been kept this many times for each time that it was not.
KEPT_PER_LAPSE = 6


def too_late_for_refills(
    arrivals: Sequence[Visit], middle: Iterable[Visit], catches: Iterable[Visit], full_display: int
) -> frozenset[str]:
    """The cards that came after the last capture was swept away, at a table that refills before it sweeps."""
    laid = sorted(visit for visit in catches if visit.sure)
    laid_ns = [visit.at_ns for visit in laid]
    left_ns = sorted(visit.left_ns for visit in middle)
    late: set[str] = set()
    lapsed: dict[Visit, bool] = {}
    for earlier, arrival in enumerate(arrivals):
        index = bisect_left(laid_ns, arrival.at_ns + 1)
        lying = earlier - bisect_left(left_ns, arrival.at_ns + 1)
        if not index or not arrival.sure or lying >= full_display:
            continue
        catch = laid[index - 1]
        swept = catch.left_ns < arrival.at_ns
        lapsed.setdefault(catch, swept)
        lapses = sum(lapsed.values())
        if swept and len(lapsed) - lapses >= KEPT_PER_LAPSE * max(lapses, 1):
            late.add(arrival.card)
    return frozenset(late)
