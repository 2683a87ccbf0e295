"""Buzzers without a Pi: the real gpiozero and lgpio on a stand-in chip."""
