"""The release gate: its rules, and its reports for CI."""
