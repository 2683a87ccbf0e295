#!/usr/bin/env bash
# Goes back from the hotspot to a known Wi-Fi, which NetworkManager never does by itself. A timer runs it.
set -euo pipefail
hotspot=table-companion-hotspot

field() { nmcli --escape no --get-values "$1" connection show "$2"; }

device=$(field GENERAL.DEVICES $hotspot)
# The radio cannot look around while it is the hotspot, and a phone on it must not be cut off.
[[ -n $device && -z $(iw dev "$device" station dump) ]] || exit 0
mapfile -t known < <(
    nmcli --get-values UUID,TYPE,AUTOCONNECT connection show |
        sed -n 's/:802-11-wireless:yes$//p' | grep -vxF "$(field connection.uuid $hotspot)"
)
((${#known[@]})) || exit 0

trap 'nmcli connection up $hotspot' EXIT
nmcli connection down $hotspot
# The first scan may still be the hotspot's own, which finds nothing.
in_reach=$(for _ in 1 2; do nmcli --escape no --get-values SSID device wifi list ifname "$device" --rescan yes; done)
for wifi in "${known[@]}"; do
    if grep -qxF -- "$(field 802-11-wireless.ssid "$wifi")" <<<"$in_reach" ||
        [[ $(field 802-11-wireless.hidden "$wifi") == yes ]]; then
        nmcli --wait 45 connection up "$wifi" || continue
        trap - EXIT
        # A connection that was taken down stays down until it is changed.
        nmcli connection modify $hotspot connection.autoconnect yes
        exit 0
    fi
done
