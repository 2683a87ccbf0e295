"""The camera, the buzzers and the speaker as the match thread uses them."""
