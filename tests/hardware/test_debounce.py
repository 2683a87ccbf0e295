import pytest

from hardware.debounce import MS, Debouncer


def run(edges, until_ms=2000, down_at_start=False, delay_ms=0):
    """Edges are (ms, down[, what the kernel reports, or None if it drops the edge]). The level is live."""
    debouncer, presses = Debouncer(down_at_start, 0), []
    waiting = [(ms, edge[-1]) for ms, *edge in edges if edge[-1] is not None]
    for now_ms in range(0, until_ms, 2):
        while waiting and waiting[0][0] + delay_ms <= now_ms:
            at_ms, down = waiting.pop(0)
            presses.append(debouncer.edge(round(at_ms * MS), down))
        level = next((edge[1] for edge in reversed(edges) if edge[0] <= now_ms), down_at_start)
        presses.append(debouncer.look(now_ms * MS, level))
    return [at_ns / MS for at_ns in presses if at_ns is not None], debouncer


def bouncing(at_ms, down):
    return [(at_ms + after_ms, down ^ bool(place % 2)) for place, after_ms in enumerate([0, 0.25, 1, 2, 3])]


CASES = {
    "a clean press": ([(100, True), (180, False)], [100]),
    "a bouncing 20 ms tap": (bouncing(100, True) + bouncing(120, False), [100]),
    "two quick presses": ([(100, True), (130, False), (190, True), (220, False)], [100, 190]),
    "a 20 us pulse": ([(100, True), (100.02, False)], []),
    "a pulse, then a press": ([(100, True), (100.02, False), (110, True), (200, False)], [110]),
    "a pulse whose end is lost": ([(100, True), (100.02, False, None), (900, True), (990, False)], [900]),
    "a mislabelled first edge": ([(100, True, False), (100.1, False), (101, True), (150, False)], [100]),
    "a mislabelled only edge": ([(100, True, False), (500, False)], [100]),
    "a release that is lost": ([(100, True), (300, False, None), (900, True), (990, False)], [100, 900]),
    "a finger that slips": ([(100, True), (300, False), (310, True), (400, False)], [100]),
}


@pytest.mark.parametrize("delay_ms", [0, 1, 60], ids=lambda ms: f"edges {ms} ms late")
@pytest.mark.parametrize("case", CASES)
def test_presses_count_once_at_their_first_edge(case, delay_ms):
    edges, presses = CASES[case]
    assert run(edges, delay_ms=delay_ms)[0] == presses


def test_a_short_tap_whose_last_bounce_is_mislabelled_counts():
    assert run([(100, True), (101, False), (102, True, False), (120, False)])[0] == [100]


def test_chatter_does_not_lend_a_press_an_early_stamp():
    chatter = [(100 + ms, ms % 2 == 0) for ms in range(501)]
    (press_ms,), _ = run([*chatter, (700, False)])
    assert 570 <= press_ms <= 600


def test_a_buzzer_held_at_the_start_is_no_press_and_is_stuck_until_it_is_freed():
    presses, debouncer = run([], until_ms=10_100, down_at_start=True)
    assert (presses, debouncer.stuck(9_000 * MS), debouncer.stuck(10_100 * MS)) == ([], False, True)
    debouncer.edge(10_200 * MS, False)
    assert not debouncer.stuck(10_201 * MS)


def test_mains_hum_is_one_press_at_most_and_is_called_noise_until_it_ends():
    presses, debouncer = run([(100 + 10 * half, half % 2 == 0) for half in range(100)])
    assert len(presses) <= 1
    assert (debouncer.noisy(2000 * MS), debouncer.noisy(20_000 * MS)) == (True, False)


def test_a_child_who_hammers_the_buzzer_is_not_noise():
    edges = [edge for ms in range(100, 5100, 125) for edge in bouncing(ms, True) + bouncing(ms + 50, False)]
    presses, debouncer = run(edges, until_ms=5200)
    assert (len(presses), debouncer.noisy(5200 * MS), debouncer.stuck(5200 * MS)) == (40, False, False)
