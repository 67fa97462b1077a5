"""How far a judge can be trusted: audits, agreement, fitting and guidance."""
