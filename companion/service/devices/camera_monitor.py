"""What the camera's readings mean apart from any match: its state, lasting flaws, and whose kit it sees."""

from collections.abc import Mapping

from companion.doctor.aiming import MAT_FAULTS, judge_picture
from companion.errors.devices import explain
from companion.kit.editions import layouts_in
from companion.service.devices.deck_check import DeckCheck
from companion.service.devices.protocols import Camera
from companion.service.play.snapshot import CameraState, Trouble
from companion.table.evidence import SECOND, Sighting
from companion.wording import Phrase
from vision.reading import Reading
from web.records import SeenKit

# A hand that pauses is still a hand; without this the state would flicker with every frame.
HAND_LINGERS_NS = SECOND // 2
# A sleeve's passing glare is not worth a warning, and a warning should not blink.
FLAW_LASTS_NS = 4 * SECOND
FLAW_LINGERS_NS = 2 * SECOND
JUDGE_EVERY_NS = SECOND // 2
_STATES: dict[str, CameraState] = {
    "camera-ok": "watching",
    "camera-starting": "starting",
    "camera-off": "none",
}
_BY_LOST_TAGS = ("too-small", "too-flat", "blurred")
# A camera that has never given a picture is not lost: it is yet to be set up.
_YET_TO_COME = ("camera-missing", "camera-phone-waiting")


class CameraMonitor:
    def __init__(self, camera: Camera, seen_kits: Mapping[str, SeenKit]) -> None:
        self.latest: Sighting | None = None
        """Other threads may read this."""
        self.seen_kits = dict(seen_kits)
        """By game, for reprints to follow. Other threads may read this too."""
        self.deck_check: DeckCheck | None = None
        self._camera = camera
        self._hand_until_ns = self._judged_ns = 0
        self._flaws: dict[str, tuple[int, int, Phrase]] = {}
        """By code: when it was first and last seen, and the advice."""

    def see(self, sighting: Sighting, *, busy: bool) -> None:
        self.latest = sighting
        now_ns = sighting.at_ns
        if busy:
            self._hand_until_ns = now_ns + HAND_LINGERS_NS
        if not 0 <= now_ns - self._judged_ns < JUDGE_EVERY_NS:
            self._judged_ns = now_ns
            self._judge(sighting.reading, now_ns)
            self._note_kits(sighting.reading)
        if self.deck_check is not None:
            self.deck_check.see(sighting.reading)

    def _note_kits(self, reading: Reading) -> None:
        """Stickers carry the full kit's tags, so only the mats tell the two apart."""
        for game_id, layout, has_mats in layouts_in(reading):
            stickers = layout.mats[0].boxed if has_mats else self.seen_kits[game_id].stickers
            self.seen_kits[game_id] = SeenKit(layout.edition, stickers and layout.edition > 1)

    def _judge(self, reading: Reading, now_ns: int) -> None:
        """Missing mats are the referee's to mention. Size and focus wait until no arm hides tags."""
        advice = judge_picture(reading).advice if reading.flaws else ()
        unsure = _BY_LOST_TAGS if reading.motion else ()
        flaws = {code: flaw for code, flaw in self._flaws.items() if now_ns - flaw[1] < FLAW_LINGERS_NS}
        for code, text, _ in advice:
            if code not in MAT_FAULTS and (code not in unsure or code in flaws):
                # The first words stay, or phones would be told of every place that changes.
                first_ns, _, words = flaws.get(code) or (now_ns, now_ns, text)
                flaws[code] = first_ns, now_ns, words
        self._flaws = flaws

    def tick(self, now_ns: int) -> None:
        if self.deck_check is not None and now_ns > self.deck_check.until_ns:
            self.deck_check = None

    @property
    def _yet_to_come(self) -> bool:
        return self.latest is None and self._camera.status.code in _YET_TO_COME

    def state(self, now_ns: int) -> CameraState:
        state = "none" if self._yet_to_come else _STATES.get(self._camera.status.code, "lost")
        return "hand" if state == "watching" and now_ns < self._hand_until_ns else state

    def troubles(self, *, playing: bool) -> list[Trouble]:
        status = self._camera.status
        if self._yet_to_come and not (playing and status.code == "camera-phone-waiting"):
            return []
        if status.code not in _STATES:
            return [Trouble(status.code, explain(status))]
        return [
            Trouble(f"picture-{code}", advice)
            for code, (first_ns, last_ns, advice) in self._flaws.items()
            if playing and last_ns - first_ns >= FLAW_LASTS_NS
        ]
