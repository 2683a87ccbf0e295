"""The running table. `running` joins the match thread in `play` to the web server, which asks `api`."""
