"""The games that ship with the Companion, one package each."""
