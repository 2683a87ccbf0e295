"""What the table shows afterwards about a press that could not be judged, or was thought too early."""

from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb, Claim, FalseBoom
from companion.builtin.bubble_bomb.rules.pieces import BUBBLE_BOMB, FACES, HAND, OTHER_SIDE
from companion.builtin.bubble_bomb.watching.judge import Hearing, Judgement
from companion.table.evidence import SECOND, Evidence, Glimpse

# An arm rests on the chips for half a minute at most.
OPEN_NS = 45 * SECOND
# By then a hand has mostly left the chips, or taken its point, and nobody needs to be asked.
HAND_AWAY_NS, POINT_TAKEN_NS = 5 * SECOND, 8 * SECOND


class Hindsight:
    """Checks a verdict afterwards: by chips that come back into view, and by whether a point is taken."""

    def __init__(self, hearing: Hearing, *, guess: Claim | None = None) -> None:
        """With no `guess` it was passed over, as too early or second, and counts if its point is taken."""
        self.hearing, self.press, self.guess = hearing, hearing.press, guess
        self.passed_over = guess is None
        self.likely_false = guess if isinstance(guess, FalseBoom) else None
        """A best guess that is asked about, and meanwhile accuses nobody."""
        self.holds_up_play = self.asked = False
        self._chips, self._points = (f"seat{self.press.seat}.{zone}" for zone in ("chips", "points"))
        self._late: dict[str, str] = {}
        """By piece: the face that it showed when it came back into view."""

    def is_open(self, now_ns: int) -> bool:
        return now_ns - self.press.at_ns < OPEN_NS

    def is_due(self, now_ns: int) -> bool:
        """Whether it is time to ask people."""
        return now_ns - self.press.at_ns >= (HAND_AWAY_NS if self.holds_up_play else POINT_TAKEN_NS)

    def observe(self, frame: Evidence) -> Judgement | None:
        """None until the table tells. A false Boom that is not sure is one that people just played past."""
        hearing = self.hearing
        hearing.observe(frame)
        seen, hidden = hearing.seen(), hearing.hidden()
        resting = [read for read in frame.glimpses.values() if read.at_rest]
        for read in resting:
            if read.zone == self._chips and hearing.may_have_lain_there(read.face.piece):
                self._late.setdefault(read.face.piece, read.face.id)
        late = [*self._late.values()]
        for read in resting:
            if kind := self._step_after(read, [*seen, *hidden, *late]):
                claims = hearing.possible_claims([*seen, *late]) + hearing.possible_claims(seen)
                fitting = (claim for claim in claims if isinstance(claim, kind))
                return Judgement(next(fitting, kind(seat=self.press.seat)))
        unchanged = sorted([*seen, *(chip for chip in late if chip in hidden)])
        if not self.passed_over and hearing.cannot_match(unchanged):
            return Judgement(FalseBoom(seat=self.press.seat, chips=tuple(unchanged)))
        if not self.passed_over and len(unchanged) == HAND and (claims := hearing.possible_claims(unchanged)):
            return Judgement(claims[0])
        # No point is taken after a Boom that ends the game, so the chips alone have to tell.
        just_uncovered = self.holds_up_play and not self.is_due(frame.at_ns) and len(seen + late) == HAND
        if just_uncovered and (claims := hearing.possible_claims(seen + late)):
            return Judgement(claims[0])
        if any(self._is_played_on(read, seen) for read in resting):
            return Judgement(FalseBoom(seat=self.press.seat), sure=False)
        return None

    def _step_after(self, read: Glimpse, chips: list[str]) -> type[Boom | BubbleBomb] | None:
        """The claim after which the seat would lay this piece here."""
        piece = read.face.piece
        lay_in = self.hearing.last_zone(piece)
        if piece == BUBBLE_BOMB.id:
            return BubbleBomb if read.zone == self._points and lay_in not in (None, self._points) else None
        drawn = read.zone == self._chips and self.hearing.is_drawn(piece)
        set_aside = read.zone == self._points and piece in {FACES[chip].piece for chip in chips}
        return Boom if drawn or set_aside else None

    def _is_played_on(self, read: Glimpse, seen: list[str]) -> bool:
        if read.zone == self._chips:
            return OTHER_SIDE[read.face.id] in seen
        # After the Bubble Bomb, a swap is one of the steps.
        swapped = read.zone == "centre" and read.face.id in seen
        return swapped and not any(
            isinstance(claim, BubbleBomb) for claim in self.hearing.possible_claims(seen)
        )
