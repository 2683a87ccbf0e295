#!/bin/sh
# Double-click this file to play. If it opened in an editor, right-click it and choose "Run as a Program".
start=$(cd "$(dirname "$0")" && pwd)/scripts/start

# A file manager gives it no window, and the table is stopped by closing that.
if [ ! -t 1 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    for terminal in 'x-terminal-emulator -e' 'ptyxis --' 'gnome-terminal --' 'konsole -e' 'xfce4-terminal -x' 'xterm -e'; do
        # shellcheck disable=SC2086 # A program and its flag.
        ! command -v "${terminal% *}" >/dev/null || exec $terminal sh "$start" "$@"
    done
fi
exec sh "$start" "$@"
