"""A package, since spylls installs a `tests` of its own that would otherwise come first."""
