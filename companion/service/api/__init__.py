"""Answers the pages' requests, on the web server's threads."""
