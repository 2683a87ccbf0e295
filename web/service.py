"""What the pages need of the application."""

from collections.abc import Mapping, Sequence
from typing import IO, Literal, Protocol

from web.access import AskOutcome
from web.cameras import CameraService
from web.clips import Clip
from web.commands import Command, Options
from web.records import (
    Aim,
    Check,
    File,
    GameInfo,
    Health,
    Hint,
    Keys,
    KitEffort,
    KitOrder,
    MatchLog,
    Record,
    Review,
    SeenKit,
    StarterKit,
    Summary,
)
from web.transfers import Download, Imported, ImportStatus
from web.views import Board, Chapter, Form, Player, Shown, Value, View

Reason = Literal["invalid", "stale", "missing", "unavailable"]


class Refused(Exception):
    """A request that changed nothing, and one sentence in the phone's language that says why."""

    def __init__(self, text: str, reason: Reason = "invalid", *, may_stand: bool = False) -> None:
        super().__init__(text)
        self.text = text
        self.reason = reason
        self.may_stand = may_stand
        """The move breaks a rule, and can be entered again with `let_stand`."""


class Misfits(Refused):
    """A correction that later moves do not fit. It can be sent again, with a choice for `later`."""

    def __init__(self, text: str, moves: Mapping[int, str], *, all_may_stand: bool) -> None:
        super().__init__(text)
        self.moves = moves
        """Their sentences, by `seq`."""
        self.all_may_stand = all_may_stand


class Service(Protocol):
    """The application, as the routes see it.

    Called from many threads at once, and only `wait` may block for long.

    Ids and numbers come from the network unchecked. Whatever takes a language may raise Refused.
    """

    @property
    def camera(self) -> CameraService: ...

    def wait(self, revision: int, timeout_s: float) -> int:
        """The current revision, as soon as it differs from the given one, or after the timeout.

        It rises when, and only when, `view` or `keys` would give something new; never for a mere frame.
        """

    def view(self, language: str, *, named: bool = True) -> View:
        """At least as new as the last revision given out. Unless `named`, it calls players by their seats."""

    def ask_to_join(self, address: str, language: str) -> str:
        """A ticket for `ask_outcome`."""

    def ask_outcome(self, ticket: str, language: str) -> AskOutcome: ...

    def do(self, command: Command, language: str) -> None:
        """Returns once it is done and `view` shows it."""

    def languages(self) -> Mapping[str, str]:
        """Each language's own name by its code. The default comes first."""

    def sentences(self, language: str) -> Mapping[str, Sequence[str]]:
        """The `page` domain, by key without "page.": one template, or one for each plural form."""

    def keys(self) -> Keys:
        """Asked for on every request, so it must be quick."""

    def health(self) -> Health: ...

    def games(self, language: str) -> Sequence[GameInfo]: ...

    def rulebook(
        self, game: str, players: int | None, options: Mapping[str, Value], language: str, first_seat: int = 1
    ) -> Sequence[Chapter]: ...

    def players(self) -> Sequence[Player]:
        """The saved ones."""

    def face_svg(self, owner: str, face: str) -> str | None:
        """A face as it is printed. `owner` is a match's id, or a game's for its default deck."""

    def forms(self, instead_of: int | None, language: str) -> Sequence[Form]:
        """What can be entered by hand in the match on the table: now, or in place of that entry."""

    def history(self, offset: int, limit: int, language: str) -> Sequence[Summary]:
        """Newest first, unfinished ones too."""

    def records(self, language: str) -> Sequence[Record]: ...

    def match_log(self, match: str, language: str) -> MatchLog:
        """Of any match, also the one on the table."""

    def hint_form(self, match: str, seat: int, language: str) -> Form:
        """Asks which cards that seat holds."""

    def hint(self, match: str, seat: int, cards: Sequence[str], language: str) -> Hint:
        """For the caller alone."""

    def review(self, match: str, language: str) -> Sequence[Review]: ...

    def board_after(self, match: str, seq: int, language: str) -> Board:
        """For the replay: the board after an entry that stands, or at the start for 0."""

    def boom_picture(self, match: str, picture: int) -> bytes | None:
        """A JPEG."""

    def clip(self, match: str, seq: int) -> Clip | None:
        """Of an entry of the match on the table."""

    def download(self, match: str | None, kind: Literal["json", "csv"], language: str) -> Download:
        """One match or all, a piece at a time."""

    def import_file(self, file: IO[bytes], language: str) -> Imported:
        """Take in an export from a seekable file, whole or not at all. It may take minutes."""

    def import_status(self, language: str) -> ImportStatus: ...

    def kit(self, order: KitOrder, language: str) -> File: ...

    def kit_effort(self, order: KitOrder, language: str) -> KitEffort: ...

    def seen_kit(self, game: str, language: str) -> SeenKit: ...

    def starter_kits(self) -> Sequence[StarterKit]:
        """The quickest to make first."""

    def pieces(self, game: str, language: str) -> Sequence[Shown]:
        """One face of each piece that can be printed again."""

    def aim(
        self,
        language: str,
        game: str | None = None,
        players: int | None = None,
        options: Options | None = None,
    ) -> Aim:
        """Refused with no camera, and while an unfinished match has hidden hands. Asked twice a second.

        It names the missing mats of the match that is on, or else of the game that is given.
        """

    def doctor(self, language: str) -> Sequence[Check]: ...

    def recording(self, language: str) -> File:
        """The one that is ready."""
