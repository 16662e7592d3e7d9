"""LoRA tuning: its examples, training, memory needs and merging."""
