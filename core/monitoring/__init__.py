"""The release gate, HTTP routes, the inbox folder and alerts."""
