from playwright.sync_api import expect

from tests.service.test_clips import play_a_boom


def test_a_boom_s_clip_waits_at_the_press_and_plays_on_from_there(rig, phone):
    play_a_boom(rig)
    phone.tap("clip.show")
    expect(phone.find(".clip-press")).to_be_visible()
    expect(phone.find(".clip image[opacity='1']")).to_have_count(1)
    expect(phone.find(".clip-piece.meant")).to_have_count(7)
    assert phone.audit() == []
    phone.find(".clip-time input").fill("3700")
    expect(phone.find(".clip-press")).to_have_count(0)
    phone.tap("clip.play")
    expect(phone.find(".clip-press")).to_be_visible()
