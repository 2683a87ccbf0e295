"""The claim referee: judges a Boom as the table lay at the press."""

from companion.referee.claims.referee import ClaimReferee

__all__ = ["ClaimReferee"]
