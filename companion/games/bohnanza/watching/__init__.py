"""How the turn referee reads a table of Bohnanza."""
