"""Where the Quanto bots' cards lie, and the gestures that move them, with all their sloppiness."""

from collections.abc import Mapping, Sequence
from itertools import count

from companion.builtin.quanto.bots.choices import Play
from companion.simulation.script import Put, Script
from companion.table.pieces import BACK

# How often a bot does each thing.
PAUSES_IN_MID_MOVE = 0.08
LAYS_ITS_CARD_ON_THE_DISPLAY = 0.15
LAYS_ITS_CARD_FIRST = 0.08
LAYS_ITS_CARD_APART = 0.3
HANDLES_THE_TILE_APART = 0.5
SWEEPS_FACE_DOWN = 0.5

# A fan runs past the edge of its mat for this many cards, and then starts again on top of itself.
LONGEST_FAN = 8

# A pile that is spread out to be counted: cards overlap, with every tag showing. Five rows fill a mat.
SPREAD_STEP_MM, SPREAD_ROWS, SPREAD_COLUMNS = (36.0, 33.0), 5, 7

DECK = "deck"
Puts = dict[str, Put | None]


class Hands:
    def __init__(self, script: Script, tiles: Sequence[int], habit: str) -> None:
        self._script, self._random, self._habit = script, script.random, habit
        self._tiles = list(tiles)
        self.where: dict[str, Put] = {}
        """What lies on the table, in the order in which it was laid."""
        script.laid_out[DECK] = Put(BACK, "deck")
        for tile in tiles:
            script.laid_out[f"tile.{tile}"] = self._tile_at_home(tile)
        self.where |= script.laid_out

    def lying_in(self, zone: str) -> list[str]:
        return [piece for piece, put in self.where.items() if put.zone == zone]

    def carry(self, seat: int, puts: Puts) -> None:
        pause_s = self._random.uniform(0.5, 2.5) if self._random.random() < PAUSES_IN_MID_MOVE else 0.0
        self._script.carry(seat, puts, pause_s=pause_s, pace=min(1.0, 4 / (len(puts) + 1)))
        for piece, put in puts.items():
            self.where.pop(piece, None)
            if put is not None:
                self.where[piece] = put

    def lay(self, seat: int, cards: Sequence[str], zone: str = "display") -> None:
        if cards:
            self.carry(seat, self._in_free_slots(cards, zone))

    def take(self, seat: int, play: Play, *, neatly: bool = False) -> None:
        """Lay out a capture or a move with a Quanto. `neatly` is in one go."""
        random, scores = self._random, play.kind in ("capture", "bank")
        banked = self._cards_in(f"seat{play.owner}.quanto") if play.kind == "bank" else []
        if not neatly and play.card not in self.where and random.random() < LAYS_ITS_CARD_ON_THE_DISPLAY:
            self.lay(seat, [play.card])
            self._script.wait(0.2, 2.0)
        cards = [*banked, *play.taken, play.card]
        if scores and self._habit:
            if self._habit == "buried":
                cards = [play.card, *cards[:-1]]
            gestures: list[Puts] = [{card: Put(card, f"seat{seat}.score") for card in cards}]
        else:
            zone = f"seat{seat}.catch" if scores else f"seat{play.owner}.quanto"
            gestures = self._fan(cards, zone, neatly=neatly)
        if tile := self._tile_move(seat, play):
            if neatly or random.random() > HANDLES_THE_TILE_APART:
                gestures[-1] |= tile
            else:
                gestures.insert(random.choice((0, len(gestures))), tile)
        for index, puts in enumerate(gestures):
            self._script.wait(0, 1.5 if index else 0)
            self.carry(seat, puts)

    def put_back(self, seat: int, before: dict[str, Put]) -> None:
        """Make the table lie as it did."""
        puts: Puts = {piece: None for piece in self.where if piece not in before}
        self.carry(seat, puts | {piece: put for piece, put in before.items() if self.where.get(piece) != put})

    def sweep(self, seat: int) -> None:
        down = self._random.random() < SWEEPS_FACE_DOWN
        if cards := self.lying_in(f"seat{seat}.catch"):
            self.carry(seat, {card: Put(BACK if down else card, f"seat{seat}.score") for card in cards})

    def pay(self, payer: int, seat: int) -> None:
        cards = self.lying_in(f"seat{payer}.score") or self.lying_in(f"seat{payer}.catch")
        if cards:
            self.carry(payer, {cards[-1]: Put(self.where[cards[-1]].face, f"seat{seat}.score")})

    def spreads(self, scores: Mapping[int, int]) -> dict[int, list[Puts]]:
        """Each seat's cards face up all over its mat, once what is still owed for a 1 has been paid."""
        piles = {
            seat: self.lying_in(f"seat{seat}.score") + self.lying_in(f"seat{seat}.catch") for seat in scores
        }
        owed = [card for seat, cards in piles.items() for card in cards[scores[seat] :]]
        spreads = {}
        for seat, pile in piles.items():
            cards = pile[: scores[seat]] + [owed.pop() for _ in range(scores[seat] - len(pile))]
            columns = max(SPREAD_COLUMNS, -(-len(cards) // SPREAD_ROWS))
            across, down = SPREAD_STEP_MM
            left = (SPREAD_COLUMNS - columns) / 2 * across
            rows: list[Puts] = [{} for _ in range(0, len(cards), columns)]
            for index, card in enumerate(cards):
                row, column = divmod(index, columns)
                rows[row][card] = Put(card, f"seat{seat}.catch", 0, (left + column * across, row * down))
            spreads[seat] = [dict.fromkeys([*pile, *self.lying_in(f"seat{seat}.quanto")]), *rows]
        return spreads

    def tidy_up(self, seats: range) -> None:
        """Everything goes back onto the deck, some of it by way of a pile or the display."""
        seat = self._random.choice(seats)
        self.carry(seat, {card: Put(card, f"seat{seat}.score") for card in self.lying_in("display")})
        for seat in seats:
            cards = [
                card
                for place in ("catch", "quanto", "score")
                for card in self._cards_in(f"seat{seat}.{place}")
            ]
            self.lay(seat, cards[-3:])
            self._script.carry(seat, dict.fromkeys(cards[:-3]) | {DECK: Put(BACK, "deck")})

    def _fan(self, cards: list[str], zone: str, *, neatly: bool) -> list[Puts]:
        draw = 1.0 if neatly or len(cards) == 1 else self._random.random()
        if draw < LAYS_ITS_CARD_FIRST:
            cards = [cards[-1], *cards[:-1]]
        tile, before = int("quanto" in zone), len(self._cards_in(zone))
        puts = [(card, Put(card, zone, tile + (before + i) % LONGEST_FAN)) for i, card in enumerate(cards)]
        cut = 1 if draw < LAYS_ITS_CARD_FIRST else -1 if draw < LAYS_ITS_CARD_APART else 0
        return [dict(part) for part in (puts[:cut], puts[cut:]) if part]

    def _tile_move(self, seat: int, play: Play) -> Puts:
        if play.kind == "open":
            tile, zone = f"tile.{play.tile}", f"seat{seat}.quanto"
            second = any(piece.startswith("tile") for piece in self.lying_in(zone))
            if self.where[tile].zone != "tiles" and self._random.random() < 0.5:
                return {}
            return {tile: Put(tile, zone, 0, (110.0, -66.0) if second else (0.0, 0.0))}
        tiles = [piece for piece in self.lying_in(f"seat{play.owner}.quanto") if piece.startswith("tile")]
        return {tile: self._tile_at_home(int(tile[5:])) for tile in tiles if play.kind == "bank"}

    def _tile_at_home(self, tile: int) -> Put:
        return Put(f"tile.{tile}", "tiles", self._tiles.index(tile))

    def _cards_in(self, zone: str) -> list[str]:
        return [piece for piece in self.lying_in(zone) if not piece.startswith("tile")]

    def _in_free_slots(self, cards: Sequence[str], zone: str) -> Puts:
        used = {self.where[card].slot for card in self.lying_in(zone)}
        free = (slot for slot in count() if slot not in used)
        return {card: Put(card, zone, next(free)) for card in cards}
