"""The claim referee: judges a Boom as the table lay at the press."""

from companion.builtin.bubble_bomb.watching.referee import ClaimReferee

__all__ = ["ClaimReferee", "make_referee"]

make_referee = ClaimReferee
