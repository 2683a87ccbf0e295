"""Long runs and timings. Run each as `python -m benchmarks.NAME`."""
