#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'TEXT'
Makes a Raspberry Pi (Pi OS Bookworm or Trixie, 64-bit) a Table Companion.
Run it again to upgrade. Matches and settings are always kept.

usage: sudo systemd/install.sh [--language en|de] [--hotspot | --no-hotspot] [--voice]
       sudo systemd/install.sh --uninstall

  --language    the language of speech and messages
  --hotspot     open a Wi-Fi of its own whenever no known one is in reach
  --no-hotspot  remove that Wi-Fi
  --voice       fetch Piper and its voices, which sound kinder than espeak-ng (about 350 MB)
  --uninstall   remove the program
TEXT
}

NAME=table-companion
HOME_DIR=/opt/$NAME
DATA=/var/lib/$NAME
SETTINGS=/etc/$NAME/settings.toml
COMMAND=/usr/local/bin/companion
ANNOUNCEMENT=/etc/avahi/services/$NAME.service
HOTSPOT=$NAME-hotspot
UNITS=("$NAME.service" "$NAME-power-off.path" "$NAME-power-off.service" "$NAME-leave-hotspot".{service,timer})
WIFI_SETTINGS=/etc/NetworkManager/conf.d/$NAME.conf
VOICES=(en_US-ljspeech-medium de_DE-thorsten-medium)
# The system's own, since only that one sees picamera2 and lgpio.
PYTHON=/usr/bin/python3

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/prepare.sh
source "$here/../scripts/prepare.sh"

step() { printf '\n== %s\n' "$*"; }

# False while an image is being built.
booted() { [[ -d /run/systemd/system ]]; }

install_packages() {
    step "Installing system packages"
    need_packages python3 python3-venv python3-numpy libzbar0 espeak-ng alsa-utils avahi-daemon
    $PYTHON -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "This system's Python is older than 3.11. Use Pi OS Bookworm or later."
    local package
    for package in python3-picamera2 python3-lgpio; do
        if grep -rqsE 'raspberrypi\.(com|org)' /etc/apt/sources.list /etc/apt/sources.list.d ||
            apt-cache show "$package" >/dev/null 2>&1; then
            need_packages "$package"
        else
            echo "This system offers no $package. A webcam, keys and phones work without it."
        fi
    done
}

# Each release gets a venv of its own, so a failed upgrade leaves the running one as it was.
build_release() {
    step "Installing Table Companion"
    mkdir -p "$HOME_DIR"
    release=$(mktemp -d "$HOME_DIR/release-XXXXXX")
    trap 'rm -rf "$release"' EXIT
    chmod 755 "$release"
    $PYTHON -m venv --system-site-packages "$release"
    # Built from a copy, so that root leaves nothing in the checkout.
    mkdir "$release/source"
    cp -r "$root"/{pyproject.toml,README.md,LICENSE,companion,vision,hardware,web} "$release/source"
    # picamera2 is built against the system's NumPy, which a new OpenCV wheel would replace.
    local numpy
    numpy=$($PYTHON -s -c 'import numpy; print(numpy.__version__)')
    "$release/bin/python" -s -m pip install --quiet --no-cache-dir --prefer-binary "numpy==$numpy" "$release/source" ||
        fail "Could not install the Python packages. Check the network and the free space, and run this again."
    rm -rf "$release/source"
    "$release/bin/companion" --help >/dev/null
}

make_user() {
    local group
    for group in gpio video audio; do
        getent group "$group" >/dev/null || groupadd --system "$group"
    done
    getent passwd "$NAME" >/dev/null ||
        useradd --system --user-group --home-dir "$DATA" --shell /usr/sbin/nologin "$NAME"
    install -d -m 700 "$DATA"
    chown -R "$NAME:" "$DATA"
}

write_settings() {
    [[ -e $SETTINGS ]] || install -D -m 644 "$here/settings.toml" "$SETTINGS"
    if [[ -n $language ]]; then
        sed -i -E "s/^language *=.*/language = \"$language\"/" "$SETTINGS"
        grep -q '^language' "$SETTINGS" || sed -i "1i language = \"$language\"" "$SETTINGS"
    fi
    port=$("$release/bin/python" -I - "$SETTINGS" <<'PYTHON'
import pathlib, sys
from companion.errors import CompanionError
from companion.user_files.settings import load_settings
try:
    print(load_settings(pathlib.Path(sys.argv[1])).server.port)
except CompanionError as error:
    sys.exit(str(error))
PYTHON
    )
}

switch_to_release() {
    step "Setting up the service"
    local unit
    for unit in "${UNITS[@]}"; do
        install -m 644 "$here/$unit" /etc/systemd/system/
    done
    install -m 755 "$here/companion" "$COMMAND"
    install -m 755 "$here/leave-hotspot.sh" "$HOME_DIR"
    # A dozing radio holds a phone's Boom up for as much as half a second. It counts from the next connection.
    install -D -m 644 /dev/stdin "$WIFI_SETTINGS" <<<$'[connection]\nwifi.powersave = 2'
    if booted && command -v nmcli >/dev/null; then
        nmcli general reload conf || true
    fi
    mkdir -p "$(dirname "$ANNOUNCEMENT")"
    sed "s/@PORT@/$port/" "$here/avahi.service.xml" >"$ANNOUNCEMENT"
    # The release is on the card before anything points at it, in case the plug is pulled now.
    sync --file-system "$release"
    ln -sfn "$release" "$HOME_DIR/next"
    trap - EXIT
    mv -T "$HOME_DIR/next" "$HOME_DIR/current"
    systemctl --quiet enable "$NAME.service"
    if booted; then
        systemctl daemon-reload
        systemctl restart "$NAME-power-off.path" "$NAME.service" ||
            fail "The service did not start. See why with: journalctl -u $NAME -n 30"
    fi
    find "$HOME_DIR" -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
    sync --file-system "$release"
}

# Piper is a program of its own, under the GPL, in a venv of its own. Without it, espeak-ng speaks.
add_voices() {
    step "Fetching Piper and its voices"
    local folder=$HOME_DIR/voices voice
    $PYTHON -m venv "$folder"
    "$folder/bin/python" -m pip install --quiet --no-cache-dir --prefer-binary 'piper-tts>=1.3,<2' ||
        fail "Could not install Piper. Check the network and the free space, and run this again."
    for voice in "${VOICES[@]}"; do
        [[ ! -e $folder/$voice.onnx ]] || continue
        if "$folder/bin/python" -m piper.download_voices --download-dir "$folder/new" "$voice" 2>/dev/null; then
            mv "$folder/new/$voice".onnx{.json,} "$folder"
        else
            echo "Could not fetch the voice $voice, so espeak-ng speaks that language. Run this again later." >&2
        fi
        rm -rf "$folder/new"
    done
    runuser -u "$NAME" -- ln -sfnT "$folder" "$DATA/voices"
}

has_hotspot() { nmcli connection show "$HOTSPOT" >/dev/null 2>&1; }

add_hotspot() {
    step "Setting up the hotspot"
    need_packages dnsmasq-base iw
    local password
    if ! has_hotspot; then
        password=$($PYTHON -c 'import secrets
print("".join(secrets.choice("abcdefghjkmnpqrstvwxyz23456789") for _ in range(12)))')
        # Its low priority lets a known Wi-Fi win. On an idle radio it starts at once, so it must be complete.
        nmcli connection add type wifi con-name "$HOTSPOT" ssid "Table Companion" \
            connection.autoconnect yes connection.autoconnect-priority -100 \
            wifi.mode ap wifi.band bg ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled \
            wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
            wifi-sec.pmf disable wifi-sec.psk "$password" >/dev/null
    fi
    # Otherwise it offers WPA3 and protected management frames, with which the Pi's chip lets no phone in.
    nmcli connection modify "$HOTSPOT" wifi-sec.pmf disable
    password=$(nmcli --escape no --show-secrets --get-values 802-11-wireless-security.psk connection show "$HOTSPOT")
    # For `companion join`, which shows it as a QR code.
    $PYTHON -c 'import json, sys
print(json.dumps({"name": "Table Companion", "password": sys.stdin.read()[:-1], "host": "10.42.0.1"}))' <<<"$password" |
        runuser -u "$NAME" -- tee "$DATA/hotspot.json" >/dev/null
    systemctl --quiet enable "$NAME-leave-hotspot.timer"
    if booted; then
        systemctl start "$NAME-leave-hotspot.timer"
    fi
}

remove_hotspot() {
    rm -f "$DATA/hotspot.json"
    if [[ -e /etc/systemd/system/$NAME-leave-hotspot.timer ]]; then
        systemctl --quiet disable "$NAME-leave-hotspot.timer"
        ! booted || systemctl stop "$NAME-leave-hotspot.timer"
    fi
    if has_hotspot; then
        nmcli connection delete "$HOTSPOT" >/dev/null
    fi
}

uninstall() {
    if [[ -e /etc/systemd/system/$NAME.service ]]; then
        if booted; then
            systemctl stop "$NAME.service" "$NAME-power-off.path"
        fi
        systemctl --quiet disable "$NAME.service"
    fi
    remove_hotspot
    rm -rf "${UNITS[@]/#//etc/systemd/system/}" "$COMMAND" "$ANNOUNCEMENT" "$WIFI_SETTINGS" "$HOME_DIR"
    [[ ! -L $DATA/voices ]] || rm "$DATA/voices"
    if booted; then
        systemctl daemon-reload
    fi
    echo "Table Companion is removed. Your matches are still in $DATA, and the settings in $SETTINGS."
}

language='' hotspot='' voices='' remove=''
while (($#)); do
    case $1 in
    --language)
        language=${2:-}
        [[ $language == en || $language == de ]] || fail "--language takes en or de."
        shift
        ;;
    --hotspot) hotspot=add ;;
    --no-hotspot) hotspot=remove ;;
    --voice) voices=yes ;;
    --uninstall) remove=yes ;;
    -h | --help) usage && exit ;;
    *) fail "There is no option $1. See them with --help." ;;
    esac
    shift
done

((EUID == 0)) || fail "Run this with sudo."
umask 022
exec 9>"/run/$NAME-install.lock"
flock --nonblock 9 || fail "The installer is already running."
if [[ -n $remove ]]; then
    uninstall
    exit
fi
command -v apt-get >/dev/null || fail "This needs Raspberry Pi OS or Debian."
command -v systemctl >/dev/null || fail "This needs a system that runs systemd."
[[ $(getconf LONG_BIT) == 64 ]] || fail "This needs the 64-bit Raspberry Pi OS."
[[ $hotspot != add ]] || command -v nmcli >/dev/null || fail "The hotspot needs NetworkManager, which is missing."

install_packages
build_release
make_user
write_settings
[[ -z $voices ]] || add_voices
switch_to_release
# An upgrade brings an existing hotspot up to date.
[[ -n $hotspot ]] || ! has_hotspot || hotspot=add
case $hotspot in
add) add_hotspot ;;
remove) remove_hotspot ;;
esac

step "Done. Scan this with a phone; \`companion join\` shows it again"
cd /
COMPANION_SETTINGS=$SETTINGS runuser -u "$NAME" -- "$HOME_DIR/current/bin/companion" join
