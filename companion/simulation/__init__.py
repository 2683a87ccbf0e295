"""Bots, hands and a camera model, for the demo, tests and benchmarks."""
