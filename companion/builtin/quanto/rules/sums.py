"""The arithmetic of taking cards. It works on numbers alone, where ANY stands for a joker."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from companion.builtin.quanto.rules.cards import ANY

Numbers = tuple[int, ...]


def splits(numbers: Sequence[int], value: int) -> bool:
    """Whether they fall into groups that each make `value`, with none left over. One card is a group too."""
    return _splits(_descending(numbers), numbers.count(ANY), value)


def makes(numbers: Sequence[int], value: int) -> bool:
    """Whether all of them together make `value`."""
    jokers = numbers.count(ANY)
    return sum(numbers) + jokers <= value if jokers else sum(numbers) == value


def groups_in(numbers: Sequence[int], value: int) -> tuple[list[Numbers], Numbers]:
    """Some groups that make `value`, and the numbers left over, among which there is no further group."""
    groups: list[Numbers] = [(ANY,)] * numbers.count(ANY)
    left: Numbers = ()
    rest = _descending(numbers)
    while rest:
        first, rest = rest[0], rest[1:]
        found = next(_partners(rest, value - first, exactly=True), None)
        if found is None:
            left = (first, *left)
        else:
            partners, rest = found
            groups.append((first, *partners))
    return groups, left


def groups(numbers: Sequence[int], value: int) -> Iterator[Numbers]:
    """Each different choice of one or more of them that together make `value`."""
    for jokers in range(numbers.count(ANY) + 1):
        for chosen, _ in _partners(_descending(numbers), value - jokers, exactly=not jokers):
            if chosen or jokers:
                yield chosen + (ANY,) * jokers


def takings(numbers: Sequence[int], value: int) -> Iterator[Numbers]:
    """Every choice of them that `splits`, the greedier ones first and the empty one last. Some come twice."""
    return _takings(tuple(n for n in _descending(numbers) if n <= value), numbers.count(ANY), value)


def _takings(numbers: Numbers, jokers: int, value: int) -> Iterator[Numbers]:
    """The highest number goes into some group, or all its copies stay."""
    if not numbers:
        yield from ((ANY,) * count for count in range(jokers, -1, -1))
        return
    first, room = numbers[0], value - numbers[0]
    for partners, rest in _partners(numbers[1:], room, exactly=not jokers):
        gap = sum(partners) < room
        for more in _takings(rest, jokers - gap, value):
            yield (first, *partners, *(ANY,) * gap, *more)
    yield from _takings(numbers[numbers.count(first) :], jokers, value)


def _descending(numbers: Sequence[int]) -> Numbers:
    return tuple(sorted((number for number in numbers if number != ANY), reverse=True))


@lru_cache(maxsize=1 << 14)
def _splits(numbers: Numbers, jokers: int, value: int) -> bool:
    """The highest number must go into some group, so only its groups are tried."""
    if not numbers:
        return True
    room = value - numbers[0]
    if room < 0 or (not jokers and sum(numbers) % value):
        return False
    # One joker fills any gap, and spare jokers are groups of their own.
    return any(
        _splits(rest, jokers - (sum(partners) < room), value)
        for partners, rest in _partners(numbers[1:], room, exactly=not jokers)
    )


def _partners(numbers: Numbers, room: int, *, exactly: bool) -> Iterator[tuple[Numbers, Numbers]]:
    """Each different choice of numbers that fills `room`, or just fits into it, with those not chosen."""
    for index, number in enumerate(numbers):
        if number <= room and (index == 0 or number != numbers[index - 1]):
            for partners, rest in _partners(numbers[index + 1 :], room - number, exactly=exactly):
                yield (number, *partners), numbers[:index] + rest
    if room == 0 or (room > 0 and not exactly):
        yield (), numbers
