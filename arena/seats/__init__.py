"""Whoever makes moves: our agent, strangers' agents, baselines, simulated partners and people."""
