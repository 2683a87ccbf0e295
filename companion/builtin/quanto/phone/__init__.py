"""Quanto on the phone."""
