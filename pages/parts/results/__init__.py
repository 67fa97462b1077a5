"""The pieces of Overview, Results and Trends."""
