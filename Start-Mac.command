#!/bin/sh
# Double-click this file to play. The first time, allow it under System Settings > Privacy & Security.
exec sh "$(dirname "$0")/scripts/start" "$@"
