"""The table before the first countdown: what it still lacks, and whether a press is meant."""

from companion.builtin.bubble_bomb.rules.moves import FalseBoom
from companion.builtin.bubble_bomb.watching.chores import set_up_faults
from companion.builtin.bubble_bomb.watching.judge import Judgement
from companion.games.display import Prompt
from companion.games.game import Setup
from companion.table.evidence import MS, Evidence

# A zone that was set up rightly is wrong again only once it has stayed so: the eager start at once.
MID_SWAP_NS = 1500 * MS


class SettingUp:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._seen = setup, False
        self.faults: dict[str, Prompt] = {}
        """By zone."""

    def observe(self, evidence: Evidence) -> None:
        self.faults = {
            zone: fault
            for zone, fault in set_up_faults(self._setup, evidence).items()
            if not self._seen
            or zone in self.faults
            or evidence.at_ns - evidence.zones[zone].changed_ns > MID_SWAP_NS
        }
        self._seen = True

    def tries_the_buzzer(self, judgement: Judgement) -> bool:
        """Any press does until everyone has seven chips, unless those in view look like a match."""
        claim, sure = judgement
        undealt = {zone for zone in self.faults if zone.startswith("seat")}
        if isinstance(claim, FalseBoom) or not (sure or claim.chips):
            return bool(undealt)
        # The claimant's own arm may have hidden a chip from the start.
        return not sure and not undealt <= {f"seat{claim.seat}.chips"}
