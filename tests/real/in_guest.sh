#!/usr/bin/env bash
# What `scripts/check-real systemd` runs in its qemu guest: the installed unit, and the hotspot on simulated radios.
set -uo pipefail
grep -q /checkout/tests/real/in_guest.sh /proc/cmdline || { echo "Run scripts/check-real instead." >&2 && exit 1; }
exec >/dev/ttyS0 2>&1
unit=table-companion.service hotspot=table-companion-hotspot
passed=0 failed=0

# Tries for up to that many seconds.
check() {
    local what=$1 until=$((SECONDS + $2))
    shift 2
    until "$@" >/tmp/output 2>&1; do
        if ((SECONDS >= until)); then
            echo "FAILED: $what" && cat /tmp/output && journalctl --no-pager -n 40
            failed=$((failed + 1))
            return
        fi
        sleep 2
    done
    echo "ok: $what"
    passed=$((passed + 1))
}
ask() { curl -sS --max-time 60 -b /tmp/cookies -c /tmp/cookies "http://127.0.0.1$1" ${2:+--json "$2"}; }
says() { local answer; answer=$("${@:2}") && echo "$answer" && grep -qE -- "$1" <<<"$answer"; }
active_wifi() { says "^$1$" nmcli --get-values NAME connection show --active; }
phone() { ip netns exec phone "$@"; }
start_router() { ip netns exec router hostapd -B -P /run/router.pid /tmp/router.conf >/dev/null; }
# The sentence is short, so the card is watched from before it is asked for.
sounds() {
    timeout 20 sh -c 'until grep -q RUNNING /proc/asound/card*/pcm0p/sub*/status; do sleep 0.1; done' &
    ask /api/commands '{"do": "set-sound", "volume": 50, "language": "en"}' && wait $!
}
restarted() { [[ $(systemctl show -P NRestarts $unit) == 1 ]] && systemctl is-active $unit; }

check "the unit starts at boot" 120 systemctl is-active $unit
code=$(grep -oE '"code": ?"[A-Z0-9]+"' /var/lib/table-companion/keys.json | cut -d'"' -f4)
ask "/join/$code"
check "its hardening leaves a V4L2 camera usable" 120 says camera-ok ask /healthz
ask /api/camera/choice '{"id": "phone"}'
check "and espeak-ng and ALSA" 0 sounds
check "and the doctor finds no fault with the speaker" 10 says '"ok","text":"Speech and sounds' ask /api/doctor
check "the camera page is served on port 443" 30 says 'https://127.0.0.1:443/' ask /api/camera/link '{}'
check "over https" 30 curl -fsSk https://127.0.0.1/pages/camera.html
sed -i 's/^source = .*/source = "none"/' /etc/table-companion/settings.toml
systemctl kill --kill-whom=main --signal=STOP $unit
check "the watchdog restarts a frozen table" 180 restarted

for place in router:1 phone:2; do
    ip netns add "${place%:*}"
    iw phy "phy${place#*:}" set netns name "${place%:*}"
done
printf '%s\n' interface=wlan1 ssid=Home channel=6 wpa=2 wpa_passphrase=home-secret rsn_pairwise=CCMP >/tmp/router.conf
start_router
nmcli connection add type wifi con-name home ssid Home wifi-sec.key-mgmt wpa-psk wifi-sec.psk home-secret \
    ipv4.method manual ipv4.addresses 192.168.7.2/24 ipv6.method disabled
check "the table joins the home network" 120 active_wifi home
# Only that step of the installer, since the guest has no network for the rest.
bash -c 'source <(sed "/^language=/,\$d" "$0") && add_hotspot' /checkout/systemd/install.sh
check "the home network wins while it is there" 120 active_wifi home
check "Wi-Fi power saving is off" 10 says 'Power save: off' iw dev wlan0 get power_save
kill "$(cat /run/router.pid)"
check "the hotspot opens when the router goes" 240 active_wifi $hotspot

phone ip link set wlan2 up
check "it offers WPA2 alone" 30 says 'Authentication suites: PSK( PSK/SHA-256)?$' phone iw dev wlan2 scan
check "and no protected management frames" 0 test "$(grep -c MFP /tmp/output)" = 0
companion join >/tmp/join
password=$(sed -n 's/.*Table Companion, password //p' /tmp/join)
wpa_passphrase "Table Companion" "$password" >/tmp/phone.conf
phone wpa_supplicant -B -P /run/phone.pid -i wlan2 -c /tmp/phone.conf
phone ip address add 10.42.0.9/24 dev wlan2
check "a phone joins with what \`companion join\` shows" 60 says '303 http://10.42.0.1/$' \
    phone curl -sS --max-time 5 -w '%{http_code} %{redirect_url}' "$(grep -om1 'http://10.42.0.1/join/.*' /tmp/join)"
start_router
systemctl start table-companion-leave-hotspot.service
check "a phone on the hotspot is not cut off" 0 active_wifi $hotspot
kill "$(cat /run/phone.pid)"
check "once it has left, the timer goes back to the home network" 420 active_wifi home
sleep 5
kill "$(cat /run/router.pid)"
check "and the hotspot opens a second time" 240 active_wifi $hotspot
systemctl start table-companion-leave-hotspot.service
check "and stays while there is no other" 30 active_wifi $hotspot

check "a phone may switch the table off" 0 says '"done":true' ask /api/commands '{"do": "shut-down"}'
echo "$passed passed, $failed failed"
((failed == 0))
