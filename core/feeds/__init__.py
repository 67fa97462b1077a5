"""Where a monitor's dialogs come from."""
