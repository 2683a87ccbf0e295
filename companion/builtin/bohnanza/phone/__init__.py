"""Bohnanza on the phone."""
