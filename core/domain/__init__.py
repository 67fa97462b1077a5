"""The vocabulary as pydantic types."""
