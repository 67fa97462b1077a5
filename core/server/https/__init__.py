"""Serving HTTPS, with the company's certificate or one that the app makes."""
