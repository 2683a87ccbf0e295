"""Which provisional moves the table has since put in doubt."""

from companion.games.bohnanza.moves import (
    Buy,
    Credit,
    Draw,
    Harvest,
    Lift,
    Move,
    Plant,
    Reveal,
    Scoop,
    Trade,
)
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, DISCARD, Place, place_of, planted_on
from companion.games.bohnanza.state import (
    REVEALED_CARDS,
    Cards,
    State,
    is_stand_in,
    top_run,
)
from companion.games.bohnanza.watching.view import View


def cards_of(move: Move) -> Cards:
    if isinstance(move, Plant | Trade):
        return (move.card,)
    if isinstance(move, Harvest):
        return move.unseen
    return move.cards if isinstance(move, Reveal | Draw | Scoop | Lift) else ()


def is_a_guess(move: Move) -> bool:
    """Whose harvest it was, or which harvest a card joined, may show only when the Talers are taken."""
    if isinstance(move, Harvest):
        return not move.field
    return isinstance(move, Scoop) and any(map(is_stand_in, move.cards))


def is_paid_for(before: State, move: Move, after: State, view: View) -> bool:
    """Whether a harvest earned Talers, and its owner has taken them and all that came since."""
    if not isinstance(move, Harvest):
        return False
    earned = after.seat(move.seat).talers > before.seat(move.seat).talers
    return earned and view.talers[move.seat - 1] >= view.latest.seat(move.seat).talers


def is_taken_back(before: State, move: Move, view: View) -> bool:
    """Whether a card of this move now lies where the move, or play after it, cannot have left it."""
    places = view.places
    match move:
        case Plant(seat, card, field):
            now = places.get(card, DISCARD)
            lifted = view.waited and card in view.unlanded and card not in view.known
            place = Place("field", seat, field)
            return now not in (place, DISCARD) or lifted or _buried_a_harvest(before, place, view)
        case Trade(_, card):
            return places.get(card) == place_of(before, card)
        case Harvest(seat, field, unseen):
            run = top_run(before.seat(seat).fields[field - 1]) if field else ()
            back = any(places.get(card) == Place("field", seat, field) for card in run)
            return back or _turned_up(before, unseen, view) or _is_unpaid(before, move, view)
        case Scoop(_, cards):
            crop = before.seat(move.seat).crop_of(bean_of(cards[0]))
            left_behind = crop is not None and any(
                places.get(card, DECK).kind == "field" for card in crop.cards
            )
            return left_behind or _turned_up(before, cards, view) or _is_unpaid(before, move, view)
        case Reveal(cards):
            return any(places.get(card, DECK).kind == "row" and card not in view.passed for card in cards)
        case Draw(seat, cards):
            # A card that was only held over the row for a moment.
            moved = any(places.get(card, DISCARD) not in (Place("row", seat), DISCARD) for card in cards)
            return moved and len(cards) == 1 and before.turn.revealed < REVEALED_CARDS
        case Lift(seat, cards):
            return any(places.get(card) == Place("row", seat) and card not in view.veiled for card in cards)
        case Credit(seat):
            return view.surplus(view.latest, seat) < 0
        case Buy(seat):
            return seat not in view.markers
    return False


def _buried_a_harvest(before: State, field: Place, view: View) -> bool:
    """An arm can hide that a run has gone until the next card lies in its place."""
    run, now = top_run(planted_on(before, field)), planted_on(view.latest, field)
    return any(card in view.piles.dumped and card in now and card not in top_run(now) for card in run)


def _turned_up(before: State, cards: Cards, view: View) -> bool:
    """Whether a card that was thought to have gone with a harvest was only in somebody's hand."""
    return any(view.places.get(card, DISCARD) != DISCARD and place_of(before, card) != DECK for card in cards)


def _is_unpaid(before: State, move: Harvest | Scoop, view: View) -> bool:
    """A guess that rested on a Taler falls when that is put back, or proves to be for the next harvest."""
    short = view.surplus(view.latest, move.seat) < 0
    just_now = view.latest.plantings - before.plantings <= len(cards_of(move)) + 1
    put_away = view.piles.deck == "empty" and not view.talers[move.seat - 1]
    rested_on_it = (move.seat in view.refunds and not put_away) or (isinstance(move, Scoop) and just_now)
    return short and rested_on_it and any(map(is_stand_in, cards_of(move)))
