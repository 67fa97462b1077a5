"""The views of the Review screen."""
