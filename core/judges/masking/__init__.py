"""What is hidden from a provider, and how it is put back in the reply."""

from core.judges.masking.masker import Masker, masker_for, preload_masking

__all__ = ["Masker", "masker_for", "preload_masking"]
