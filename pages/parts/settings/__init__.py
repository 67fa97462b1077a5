"""The tabs of Settings."""
