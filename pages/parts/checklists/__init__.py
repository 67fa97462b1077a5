"""The parts of the Checklists screen."""
