"""Mein erstes Bohnanza."""
