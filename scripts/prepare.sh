# shellcheck shell=bash
# Sourced by the scripts: installs what they lack, and is quick when nothing is lacking.
# COMPANION_VENV, COMPANION_PYTHON and COMPANION_CONSTRAINTS choose another environment than .venv.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${COMPANION_VENV:-$root/.venv}
python=${COMPANION_PYTHON:-python3}

fail() {
    echo "$*" >&2
    exit 1
}

# Installs those of these Debian packages that are missing.
need_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian. If something fails, install your system's versions of: $*" >&2
        return
    fi
    for package in "$@"; do
        # Asked by what is provided, since Trixie renamed libzbar0 to libzbar0t64.
        dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides} \n' |
            grep -E "^installed( .*)? ${package}[ ,]" >/dev/null || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One stale third-party source must not stop us; if Debian's own is away, the install says so.
    "${as_root[@]}" apt-get -qq -o Acquire::Retries=3 update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 \
        -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >&2
}

need_python() {
    "$python" -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Table Companion needs Python 3.11 or later. Name one with COMPANION_PYTHON."
}

# Installs the project into the venv, with the extra that is given, unless that was done for this pyproject.
need_project() {
    local extra=$1 stamp wanted options=()
    stamp=$venv/installed-${extra:-base}
    wanted=$({ echo "$root"; cat "$root/pyproject.toml" "${COMPANION_CONSTRAINTS:-/dev/null}"; } | cksum)
    if [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && "$venv/bin/python" -c '' 2>/dev/null; then
        return
    fi
    echo "Installing Table Companion into $venv" >&2
    need_python
    # On a Pi, picamera2 and lgpio come from the system, and picamera2 works only with the system's NumPy.
    if "$python" -c 'import picamera2' 2>/dev/null; then
        "$python" -m venv --system-site-packages "$venv"
        options+=("numpy==$("$python" -c 'import numpy; print(numpy.__version__)')")
    elif ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        # A venv whose Python has gone is made anew. Any other folder is left as it is.
        [[ ! -e $venv/pyvenv.cfg ]] || rm -rf "$venv"
        "$python" -m venv "$venv"
    fi
    [[ -z ${COMPANION_CONSTRAINTS:-} ]] || options+=(--constraint "$COMPANION_CONSTRAINTS")
    [[ $extra != dev ]] || need_lgpio
    "$venv/bin/python" -m pip install --quiet --prefer-binary "${options[@]}" \
        --editable "$root${extra:+[$extra]}" >&2
    echo "$wanted" >"$stamp"
}

# lgpio has no wheel for Python 3.13. PYPI=1 makes its source build bring its own C library.
need_lgpio() {
    "$venv/bin/python" -m pip install --quiet --only-binary lgpio 'lgpio>=0.2.2' 2>/dev/null && return
    need_packages swig gcc libc6-dev
    "$python" -c 'import os, sys, sysconfig
sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' || need_packages python3-dev
    PYPI=1 CC=gcc CFLAGS="-std=gnu11 -Wno-incompatible-pointer-types" \
        "$venv/bin/python" -m pip install --quiet 'lgpio>=0.2.2' >&2
}
