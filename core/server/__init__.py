"""The app as a server: HTTP routes, sign-in, HTTPS and housekeeping."""
