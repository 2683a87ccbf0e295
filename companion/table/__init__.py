"""From tags in a frame to evidence about pieces in zones."""
