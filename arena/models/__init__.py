"""Models as the toolkit uses them: presets, memory, endpoints, calibration and a cache."""
