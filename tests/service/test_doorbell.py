import pytest

from companion.service.joining.doorbell import QUIET_NS, WAIT_NS, Doorbell
from companion.table.evidence import MS, SECOND
from tests.service.test_faults import troubles
from web.commands import Adjust, RenewCode


def knock(bell, pins=(17, 17, 17), from_ns=SECOND):
    for number, pin in enumerate(pins):
        bell.tick(at_ns := from_ns + number * 400 * MS, playing=False)
        bell.press(pin, at_ns)
    bell.tick(at_ns + QUIET_NS, playing=False)


def test_three_presses_after_the_ask_admit_once():
    bell = Doorbell()
    ticket = bell.ask("phone", 0)
    assert bell.outcome(ticket) == "waiting"
    knock(bell)
    assert [bell.outcome(ticket) for _ in range(2)] == ["admitted", "expired"]


@pytest.mark.parametrize("pins", [[17], [17] * 2, [17] * 4, [17] * 12, [17, 27, 17]])
def test_a_brushed_or_hammered_buzzer_admits_nobody(pins):
    bell = Doorbell()
    ticket = bell.ask("phone", 0)
    knock(bell, pins)
    assert bell.outcome(ticket) == "waiting"


def test_a_late_knock_admits_nobody():
    bell = Doorbell()
    ticket = bell.ask("phone", 0)
    knock(bell, from_ns=WAIT_NS)
    assert bell.outcome(ticket) == "expired"


def test_a_stranger_cannot_slip_in_on_a_knock_meant_for_someone_else():
    bell = Doorbell()
    guest, stranger = bell.ask("guest", 0), bell.ask("stranger", 0)
    knock(bell)
    assert [bell.outcome(stranger), bell.outcome(guest), bell.troubles(0)] == ["crowded", "crowded", []]


def test_asking_again_is_no_crowd_and_nor_is_asking_after_the_knock_began():
    bell = Doorbell()
    bell.ask("guest", 0)
    again, later = bell.ask("guest", 0), bell.ask("next guest", SECOND + 1)
    knock(bell)
    assert [bell.outcome(again), bell.outcome(later)] == ["admitted", "waiting"]


def test_an_ask_during_a_game_is_void_and_joined_phones_are_told_of_one_that_is_granted(rig):
    rig.start("bubble-bomb", 2)
    early = rig.service.ask_to_join("stranger", "en")
    rig.change(Adjust, seat=1, points=9)
    rig.knock()
    assert (rig.service.ask_outcome(early, "en"), troubles(rig)) == ("expired", [])
    ticket = rig.service.ask_to_join("guest", "en")
    rig.knock()
    assert (rig.service.ask_outcome(ticket, "en"), troubles(rig)) == ("admitted", ["phone-admitted-1"])
    rig.do(RenewCode())
    assert troubles(rig) == []
