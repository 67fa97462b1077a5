"""Everything but the screens. Internal: scripts use the command line or HTTP."""
