# shellcheck shell=bash
# Debian and Ubuntu packages: root installs them, anyone else unpacks them under .tools/.

TOOLS=$PWD/.tools

have() { command -v "$1" >/dev/null; }
is_root() { [ "$(id -u)" = 0 ]; }

# run_apt PROGRAM ARGUMENT...: apt-get or apt-cache, on private state folders unless we are root.
run_apt() {
    if is_root; then
        DEBIAN_FRONTEND=noninteractive "$1" -o DPkg::Lock::Timeout=300 "${@:2}"
    else
        "$1" -c "$TOOLS/apt/apt.conf" "${@:2}"
    fi
}

apt_update() {
    [ -z "${apt_updated:-}" ] || return 0
    if ! is_root; then
        mkdir -p "$TOOLS/apt/lists/partial" "$TOOLS/apt/archives/partial"
        # The system's update hooks write where only root may.
        cat >"$TOOLS/apt/apt.conf" <<END
Dir::State::Lists "$TOOLS/apt/lists";
Dir::Cache "$TOOLS/apt";
Debug::NoLocking "true";
#clear APT::Update;
END
    fi
    # One broken third-party source must not stop us.
    run_apt apt-get -qq update || true
    apt_updated=1
}

# apt_offers PACKAGE VERSION: whether apt has that version or a later one.
apt_offers() {
    have apt-get || return 1
    apt_update
    local candidate
    candidate=$(LC_ALL=C run_apt apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
    dpkg --compare-versions "$candidate" ge "$2"
}

apt_install() {
    apt_update
    run_apt apt-get -qq install --no-install-recommends "$@"
}

# apt_unpack FOLDER PACKAGE...: the packages, with those they need that the system lacks.
apt_unpack() {
    local deb
    apt_update
    run_apt apt-get clean
    apt_install --download-only --reinstall "${@:2}"
    rm -rf "$1"
    mkdir -p "$1"
    # The C library must stay the one that matches the system's loader.
    rm -f "$TOOLS"/apt/archives/libc6_*.deb
    for deb in "$TOOLS"/apt/archives/*.deb; do dpkg-deb -x "$deb" "$1"; done
    run_apt apt-get clean
}

# wrap FOLDER WRAPPER COMMAND: write a script that runs COMMAND with the libraries unpacked in FOLDER.
wrap() {
    local libraries
    libraries=$(find "$1" -type d \( -path '*/lib/*-linux-gnu' -o -path '*-linux-gnu/pulseaudio' \) | tr '\n' :)
    mkdir -p "$(dirname "$2")"
    rm -f "$2"
    cat >"$2" <<END
#!/bin/bash
export LD_LIBRARY_PATH="$libraries\${LD_LIBRARY_PATH:-$1/usr/lib}"
$3 "\$@"
END
    chmod +x "$2"
}
