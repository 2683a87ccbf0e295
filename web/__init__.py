"""The pages and the HTTP API. Draws generic views and knows no rule."""
