#!/usr/bin/env bash
# What scripts/check-installer runs inside its Debian root. NetworkManager and a running systemd are stand-ins.
set -euo pipefail
[[ -f /etc/ssl/host.crt && $0 == /checkout/* ]] || { echo "Run scripts/check-installer instead." >&2 && exit 1; }

install=/checkout/systemd/install.sh
current=/opt/table-companion/current
data=/var/lib/table-companion
settings=/etc/table-companion/settings.toml
passed=0

check() {
    local what=$1
    shift
    "$@" || { echo "FAILED: $what" >&2 && exit 1; }
    echo "ok: $what"
    passed=$((passed + 1))
}
refused() { ! "$@" >/tmp/refusal 2>&1; }
releases() { find /opt/table-companion -maxdepth 1 -name 'release-*' | wc -l; }
numpy_of() { "$1" -c 'import numpy; print(numpy.__version__, numpy.__file__)'; }
stored() { cat "$data/match" "$data/keys.json" "$settings" | cksum; }

cat >/usr/local/bin/nmcli <<'STAND_IN'
#!/bin/sh
case "$*" in
"connection add "*) echo "$*" >>/tmp/hotspot ;;
"connection modify "*) echo "$*" >/tmp/modified ;;
"connection delete "*) rm /tmp/hotspot ;;
*--show-secrets*) sed 's/.*wifi-sec.psk //' /tmp/hotspot ;;
*) test -e /tmp/hotspot ;;
esac
STAND_IN
chmod +x /usr/local/bin/nmcli

$install --hotspot --language de | tee /tmp/first
check "it ends with the join address" grep -q /join/ /tmp/first
check "NumPy is the system's: $(numpy_of $current/bin/python)" \
    test "$(numpy_of $current/bin/python)" = "$(numpy_of /usr/bin/python3)"
check "the units are valid" systemd-analyze verify /etc/systemd/system/table-companion*
check "the service starts at boot" systemctl --quiet is-enabled table-companion.service
check "so does the watch for power-off" systemctl --quiet is-enabled table-companion-power-off.path
check "mDNS announces port 80" grep -q '<port>80</port>' /etc/avahi/services/table-companion.service
check "the hotspot is a protected access point" grep -qE 'wifi.mode ap .*wifi-sec.psk [a-z0-9]{12}$' /tmp/hotspot
check "without protected management frames" grep -q 'wifi-sec.pmf disable' /tmp/modified
check "its password is shown" grep -qF "$(sed 's/.*wifi-sec.psk //' /tmp/hotspot)" /tmp/first
check "it looks for the home network" systemctl --quiet is-enabled table-companion-leave-hotspot.timer
check "the service's user can run the doctor, in German" \
    grep -q Kamera <<<"$(cd / && runuser -u table-companion -- companion doctor --camera none)"
check "others cannot read the matches" refused runuser -u nobody -- test -r "$data"
check "the checkout is left clean" test ! -e /checkout/build

echo "a match" >"$data/match"
sed -i 's/^port = 80$/port = 8099/' "$settings"
before=$(stored) hotspot=$(cat /tmp/hotspot)
$install --hotspot >/dev/null
check "a second run keeps matches, join code and settings" test "$(stored)" = "$before"
check "and the hotspot's password" test "$(cat /tmp/hotspot)" = "$hotspot"
check "mDNS follows the port" grep -q '<port>8099</port>' /etc/avahi/services/table-companion.service

# From here on the system looks booted.
mkdir -p /run/systemd/system
cat >/usr/local/bin/systemctl <<'STAND_IN'
#!/bin/sh
echo "$*" >>/tmp/systemctl
case "$*" in *enable* | *disable*) exec /bin/systemctl --root=/ "$@" ;; esac
STAND_IN
chmod +x /usr/local/bin/systemctl
hash -r

sed -i 's/^version = .*/version = "99.0"/' /checkout/pyproject.toml
$install >/dev/null
check "an upgrade brings the new release" grep -q 99.0 <<<"$(companion --version)"
check "restarts the service" grep -q '^restart .*table-companion.service' /tmp/systemctl
check "removes the old release" test "$(releases)" = 1
check "and keeps what was stored" test "$(stored)" = "$before"

echo "not TOML" >>/checkout/pyproject.toml
check "a broken upgrade is refused" refused $install
check "and leaves the release that worked" grep -q 99.0 <<<"$(companion --version)"
check "and no other" test "$(releases)" = 1

$install --uninstall
check "uninstalling stops the service" grep -q '^stop table-companion.service' /tmp/systemctl
check "leaves no program, unit, announcement or hotspot" test -z "$(
    find /opt /etc/systemd /etc/avahi /etc/NetworkManager /usr/local/bin /tmp -name '*companion*' -o -name hotspot
)"
check "and keeps what was stored" test "$(stored)" = "$before"
check "uninstalling twice is harmless" $install --uninstall
echo "$passed passed, 0 failed"
