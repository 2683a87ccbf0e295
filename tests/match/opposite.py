"""A bot who sits opposite the computer, and lays its cards by the arrows that the phone shows."""

from itertools import count
from random import Random

from msgspec.structs import replace

from companion.computer.arena import new_world
from companion.computer.player import Computer as Chooser
from companion.games.game import Computer
from companion.games.legal_moves import DECK, Offer, Transfer
from companion.games.shelf import find_game, set_up
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.simulation.people.habits import Habits
from companion.simulation.people.handling import FamilyScript
from companion.simulation.people.room import take_seats
from companion.simulation.script import Put, Script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from companion.table.evidence import SECOND, Sighting
from companion.table.pieces import BACK
from companion.wording import Words

FPS = 5
IN_ORDER = ("row", "field1", "field2", "field3")


def with_computers(game, players=2, options=None, computers=(2,), level="easy", first_seat=1):
    setup = set_up(game, players, options, first_seat=first_seat)
    return replace(setup, computers=tuple(Computer(seat, level) for seat in computers))


def new_match(setup, entries=()):
    names = tuple(Player("Robo" if seat in setup.computer_seats else "") for seat in setup.seats)
    return Match(Header("test", setup, names), entries)


class Opposite:
    """`world` is the true game. It plays every person's seat, and is the computer's arms.

    If it is `untidy`, it has a family's hands, and is seen from the side.
    """

    def __init__(self, setup, seed, camera=by_geometry, mislays=0.0, *, untidy=False):
        self.setup, self.random, self.mislays = setup, Random(seed), mislays
        game = find_game(setup.game)
        self.chooser, self.coach = Chooser(setup), game.coach(game, setup)
        self.moves, self.world = self.chooser.moves, new_world(self.chooser, self.random)
        self.script, self.match = Script(setup, Random(seed)), new_match(setup)
        if untidy:
            self.script = FamilyScript(setup, Random(seed), habits=Habits.draw(seed, {}), view="side")
            take_seats(self.script)
        self.zones = {zone.name: zone for mat in self.script.layout.mats for zone in mat.zones}
        hidden = setup.computer_seats if game.hides_hands(setup) else ()
        self.hands = {seat: self.coach.hand_zone(self.script.layout, seat) for seat in hidden}
        tiles = [piece.id for piece in game.pieces(setup) if piece.kind == "tile"]
        self.homes = {tile: Put(tile, "tiles", slot) for slot, tile in enumerate(tiles)}
        self.script.laid_out |= self.homes | {
            pile: Put(BACK, pile) for pile in (DECK, "bank") if pile in self.zones
        }
        self.where, self.arm = dict(self.script.laid_out), setup.people[0]
        self.camera, self.frames = camera(Stage(self.script), seed), 0
        self.sightings, self.heard, self._backs = [], [], count()

    # What a browser test replaces.

    def see(self, sighting):
        self.match.see(sighting)

    def outlook(self):
        return self.match.outlook()

    def answer(self, prompt, action, picks=None):
        self.match.act(action, picks or {})

    # Watching.

    def wait(self, seconds):
        self.script.wait(seconds)
        stage = Stage(self.script)
        while (at_s := self.frames / FPS) <= self.script.now_s:
            self.sightings.append(Sighting(round(at_s * SECOND), self.camera(stage.at(at_s), at_s)))
            self.see(self.sightings[-1])
            self.frames += 1
            self.heard += [prompt for prompt in self.outlook().prompts if prompt not in self.heard[-6:]]

    def prompt(self, *codes):
        return next((prompt for prompt in self.outlook().prompts if prompt.code in codes), None)

    def wait_for(self, *codes, most_s=60):
        for _ in range(most_s):
            if prompt := self.prompt(*codes):
                return prompt
            self.answer_the_referee()
            self.wait(1.0)
        said = [Words()(prompt.text) for prompt in self.outlook().prompts]
        raise AssertionError(f"At {self.script.now_s:.0f} s the table says {said}, and not {codes}.")

    def answer_the_referee(self):
        """Truly where it can, and else with the best guess."""
        for prompt in self.outlook().prompts[:1]:
            if prompt.kind == "question" and prompt.best_guess:
                scores = [f"{score}" for score in self.coach.rules.scores(self.world.state)]
                true = [form.id for form in prompt.actions if _scores_in(form.title, scores)]
                self.answer(prompt, true[0] if prompt.code == "which-story" and true else prompt.best_guess)

    def count_at_the_end(self):
        """Says yes to the end, and corrects the scores if the table asks for them."""
        for _ in range(2):
            self.wait(10.0)
            if over := self.prompt("game-over", "finished"):
                self.answer(over, over.actions[0].id)
        scores = dict(enumerate(self.coach.rules.scores(self.world.state), 1))
        if asked := self.prompt("count-piles"):
            self.answer(asked, "count", {f"seat{seat}": [str(score)] for seat, score in scores.items()})
        elif asked := self.prompt("check-scores"):
            for seat, score in scores.items():
                self.answer(asked, "set-score", {"seat": [str(seat)], "score": [str(score)]})

    # Playing.

    def play(self, until=lambda: False):
        self.wait(1.0)
        while not (self.moves.winners(self.world.state, self.world.hands) or until()):
            self.step()
        return self

    def step(self):
        self.fill_the_computers_hands()
        self.wait(0.0)
        state, seat = self.world.state, self.moves.decider(self.world.state)
        self.arm = self.moves.turn_of(state) if self.moves.turn_of(state) in self.setup.people else self.arm
        if seat in self.setup.computer_seats:
            self.do_as_told(self.wait_for("computer-move", "computer-offer", "for-computer"))
            return
        self.wait(self.random.uniform(0.5, 4.0 if seat else 1.0))
        if offer := self.prompt("computer-offer"):
            self.do_as_told(offer)
            return
        move = seat and self.chooser.choose(
            state, seat, self.world.hands[seat], "easy", self.random, [None] * 9
        )
        self.arm = seat or self.arm
        self.make(None if isinstance(move, Offer) else move)

    def make(self, move):
        """A person's move, or what chance brings."""
        before, hands = self.world.state, {seat: hand[:] for seat, hand in self.world.hands.items()}
        move = move or self.moves.chance(before, self.world.hidden.deck)
        assert move, "The table asks for a card from the deck, and none is due."
        self.world.play(move)
        moved = self.moves.transfers(before, move, self.world.state)
        self.lay(moved)
        if fanned := [one.piece for one in moved if one.target.endswith("catch")]:
            self.wait(self.random.uniform(0.5, 1.5))
            self.lay([Transfer(card, "", moved[0].target.replace("catch", "score")) for card in fanned])
        if any(set(self.world.hands[seat]) - set(hands[seat]) for seat in self.setup.people):
            self.carry({DECK: Put(BACK, DECK)})
        if not self.world.hidden.deck and DECK in self.where:
            self.carry({DECK: None})

    def do_as_told(self, prompt):
        if prompt.code == "computer-offer":
            self.answer(prompt, self.answer_to(prompt))
            self.wait(0.2)
            prompt = self.prompt("computer-move")
        if prompt and (
            prompt.code == "for-computer"
            or (all(fix.piece.face == BACK for fix in prompt.fixes[:1]) and self._is_draw())
        ):
            self.make(None)
            self.fill_the_computers_hands()
            self.wait(1.0)
        elif prompt:
            move = self._true(self.announced())
            self.coach.rules.play(self.world.state, move)
            moved = self.coach.transfers(self.world.state, move)
            self.world.play(move)
            self.wait(self.random.uniform(0.5, 2.0))
            if self.random.random() < self.mislays and (wrong := self._wrongly(moved)):
                self.lay(wrong)
                moved = self.arrows(self.wait_for("computer-mislaid"))
            self.lay(moved)
            self.wait(self.random.uniform(0.2, 1.5))
            while self.moves.decider(self.world.state) in self.setup.computer_seats and self._still_shows(
                prompt
            ):
                self.wait(1.0)

    def answer_to(self, offer):
        """It takes every second trade for which it has the card."""
        held = {self.coach.look(card) for seat in self.setup.people for card in self.world.hands[seat]}
        asked = [
            fix
            for fix in offer.fixes
            if fix.source.key == "computer.place.hand" and fix.source.values["seat"] in self.setup.people
        ]
        can = all(str(fix.piece.label) in held for fix in asked)
        return "accept-trade" if can and self.random.random() < 0.5 else "decline-trade"

    def announced(self):
        ledger = self.match.ledger
        return ledger.step_of(
            next(one for one in reversed(ledger.entries) if one.code == "computer-move")
        ).move

    def arrows(self, prompt):
        names = {str(self.coach.place(zone)): zone for zone in self.zones}
        return [
            Transfer(fix.piece.face, names.get(str(fix.source), ""), names[str(fix.target)])
            for fix in prompt.fixes
        ]

    def _still_shows(self, prompt):
        assert self.script.now_s - self.script.gestures[-1].end_s < 30, Words()(
            self.outlook().prompts[0].text
        )
        return self.prompt("computer-mislaid") or prompt.text in [one.text for one in self.outlook().prompts]

    def _is_draw(self):
        return any(
            one.source == DECK for one in self.coach.transfers(self.match.ledger.state, self.announced())
        )

    def _true(self, move):
        """A kind of bean that was asked for becomes a card of this bot's hand."""
        for seat in self.setup.people:
            if ".?" in str(move):
                move = self.moves.granted(self.world.state, Offer(move, seat), self.world.hands[seat]) or move
        return move

    def _wrongly(self, moved):
        """Another card from the same place, in place of one."""
        named = {one.piece for one in moved}
        for at, one in enumerate(moved):
            others = self.lying_in(self.where[one.piece].zone) if one.piece in self.where else []
            others = [
                card
                for card in others
                if card not in named and self.coach.look(card) != self.coach.look(one.piece)
            ]
            if others and not self.where[one.piece].zone.endswith(
                ("row", "field1", "field2", "field3", "tiles", "quanto")
            ):
                return [*moved[:at], one._replace(piece=others[0]), *moved[at + 1 :]]
        return None

    # Hands.

    def lying_in(self, zone):
        return sorted(
            (piece for piece, put in self.where.items() if put.zone == zone), key=lambda p: self.where[p].slot
        )

    def fill_the_computers_hands(self):
        for seat, zone in self.hands.items():
            self.lay(
                [Transfer(card, DECK, zone) for card in self.world.hands[seat] if card not in self.where]
            )

    def lay(self, transfers):
        """What goes to one place goes in one reach."""
        for target in dict.fromkeys(one.target for one in transfers):
            going = [one for one in transfers if one.target == target]
            if target == DECK:
                self.carry(dict.fromkeys(self.lying_in(going[0].source)) | {DECK: Put(BACK, DECK)})
            elif target in self.zones:
                self._make_room(target, len(going))
                puts = {}
                for piece, source, _ in going:
                    piece = piece if piece != BACK else self._top_of(source)
                    puts[piece] = self.where[piece] = self._put(piece, target)
                self.carry(puts)

    def carry(self, puts):
        self.script.carry(self.arm, puts, pace=min(1.0, 4 / (len(puts) + 1)))
        for piece, put in puts.items():
            self.where.pop(piece, None)
            self.where |= {piece: put} if put else {}

    def _top_of(self, pile):
        return [f"back{next(self._backs)}", *([] if pile == "bank" else self.lying_in(pile))][-1]

    def _make_room(self, zone, more):
        lying = self.lying_in(zone)
        if (
            zone.endswith(("row", "field3"))
            and lying
            and self.where[lying[-1]].slot - len(lying) + 1 > 0
            and self.where[lying[-1]].slot + more > 6
        ):
            self.carry({card: Put(card, zone, slot) for slot, card in enumerate(lying)})

    def _put(self, piece, zone):
        taken = {self.where[other].slot for other in self.lying_in(zone) if other != piece}
        if piece in self.homes:
            return self.homes[piece] if zone == "tiles" else Put(piece, zone)
        if len(self.zones[zone].slots) == 1:
            return Put(BACK if zone.endswith("talers") or piece.startswith("back") else piece, zone)
        if zone.endswith("quanto"):
            return Put(piece, zone, 1 + sum(card not in self.homes for card in self.lying_in(zone)) % 8)
        if zone.endswith(IN_ORDER):
            return Put(piece, zone, max(taken, default=-1) + 1)
        return Put(piece, zone, next(slot for slot in count() if slot not in taken))


def _scores_in(title, scores):
    outcome = title.values.get("outcome", title)
    parts = outcome.values.get("scores", ())
    return bool(parts) and all(
        f"{part.values['points']}" == scores[part.values["seat"] - 1] for part in parts
    )
