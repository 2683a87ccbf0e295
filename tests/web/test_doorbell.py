from web.doorbell import WAIT_S, Doorbell


def test_a_press_after_the_ask_admits_once():
    bell = Doorbell()
    ticket = bell.ring("phone", presses=7)
    assert [bell.outcome(ticket, presses) for presses in (7, 8, 8)] == ["waiting", "admitted", "expired"]


def test_a_late_press_admits_nobody():
    now = [0.0]
    bell = Doorbell(lambda: now[0])
    ticket = bell.ring("phone", presses=0)
    now[0] += WAIT_S
    assert bell.outcome(ticket, 1) == "expired"


def test_a_stranger_cannot_slip_in_on_a_press_meant_for_someone_else():
    bell = Doorbell()
    guest, stranger = bell.ring("guest", presses=0), bell.ring("stranger", presses=0)
    assert [bell.outcome(stranger, 1), bell.outcome(guest, 1)] == ["crowded", "crowded"]


def test_asking_again_is_no_crowd_and_nor_is_asking_after_the_press():
    bell = Doorbell()
    bell.ring("guest", presses=0)
    again = bell.ring("guest", presses=0)
    later = bell.ring("next guest", presses=1)
    assert [bell.outcome(again, 1), bell.outcome(later, 1)] == ["admitted", "waiting"]
