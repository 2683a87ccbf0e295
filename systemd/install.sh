#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'TEXT'
Makes a Raspberry Pi (Pi OS Bookworm or Trixie, 64-bit) a Table Companion.
Run it again to upgrade. Matches and settings are always kept.

usage: sudo systemd/install.sh [--language en|de] [--hotspot | --no-hotspot]
       sudo systemd/install.sh --uninstall

  --language    the language of speech and messages
  --hotspot     open a Wi-Fi of its own whenever no known one is in reach
  --no-hotspot  remove that Wi-Fi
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
UNITS=("$NAME.service" "$NAME-power-off.path" "$NAME-power-off.service")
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
from companion.settings import load_settings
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

has_hotspot() { nmcli connection show "$HOTSPOT" >/dev/null 2>&1; }

add_hotspot() {
    step "Setting up the hotspot"
    need_packages dnsmasq-base
    if ! has_hotspot; then
        local password
        password=$($PYTHON -c 'import secrets
print("".join(secrets.choice("abcdefghjkmnpqrstvwxyz23456789") for _ in range(12)))')
        # Its low priority lets a known Wi-Fi win. It is not started now, which would cut off an SSH session.
        nmcli connection add type wifi con-name "$HOTSPOT" ssid "Table Companion" \
            connection.autoconnect yes connection.autoconnect-priority -100 \
            wifi.mode ap wifi.band bg ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled \
            wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
            wifi-sec.psk "$password" >/dev/null
    fi
    echo "Where no known Wi-Fi is in reach, the Pi opens its own when it starts."
    echo "  Wi-Fi:     Table Companion"
    echo "  Password:  $(nmcli --show-secrets --get-values 802-11-wireless-security.psk connection show "$HOTSPOT")"
    echo "  Address:   http://10.42.0.1$([[ $port == 80 ]] || echo ":$port")"
}

remove_hotspot() {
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
    rm -rf "${UNITS[@]/#//etc/systemd/system/}" "$COMMAND" "$ANNOUNCEMENT" "$HOME_DIR"
    if booted; then
        systemctl daemon-reload
    fi
    remove_hotspot
    echo "Table Companion is removed. Your matches are still in $DATA, and the settings in $SETTINGS."
}

language='' hotspot='' remove=''
while (($#)); do
    case $1 in
    --language)
        language=${2:-}
        [[ $language == en || $language == de ]] || fail "--language takes en or de."
        shift
        ;;
    --hotspot) hotspot=add ;;
    --no-hotspot) hotspot=remove ;;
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
switch_to_release
case $hotspot in
add) add_hotspot ;;
remove) remove_hotspot ;;
esac

step "Done. Scan this with a phone; \`companion join\` shows it again"
cd /
COMPANION_SETTINGS=$SETTINGS runuser -u "$NAME" -- "$HOME_DIR/current/bin/companion" join
