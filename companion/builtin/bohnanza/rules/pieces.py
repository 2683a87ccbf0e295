"""Bean cards and third-field markers."""

from companion.builtin.bohnanza.rules.decks import BEAN_IDS, MOST_COPIES
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.game import Setup
from companion.table.pieces import Piece, one_sided, two_sided

MOST_PLAYERS = 5

_CARDS = {
    bean: tuple(
        one_sided(f"{bean}.{copy}", "card", {"bean": bean.removeprefix("classic-"), "deck": deck})
        for copy in range(1, MOST_COPIES + 1)
    )
    for deck, beans in BEAN_IDS.items()
    for bean in beans
}
_MARKERS = tuple(
    two_sided(f"marker{number}", "marker", {"bought": False}, {"bought": True})
    for number in range(1, MOST_PLAYERS + 1)
)

EVERY_PIECE = (*(card for cards in _CARDS.values() for card in cards), *_MARKERS)


def bean_of(card: str) -> str:
    """`mean.7` is a `mean`."""
    return card.partition(".")[0]


def pieces(setup: Setup) -> tuple[Piece, ...]:
    """The bean cards in play, and the markers. The Taler stack is any other cards, face down."""
    variant = variant_of(setup)
    cards = (card for bean in variant.beans.values() for card in _CARDS[bean.id][: bean.copies])
    return (*cards, *(_MARKERS[: setup.players] if variant.third_field else ()))
