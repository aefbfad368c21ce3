"""The Flask app, its guard and its server."""
