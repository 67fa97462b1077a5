"""Serving a team: who may reach the app, and how they sign in."""
