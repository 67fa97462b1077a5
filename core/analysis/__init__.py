"""Counts -> rates, intervals, flags and agreement."""
