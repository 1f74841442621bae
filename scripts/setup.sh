#!/usr/bin/env bash
# Provides whatever the machine lacks. Written for bash 3.2, which is what macOS has.
#   setup.sh run       Python, .venv and PostgreSQL
#   setup.sh dev       the same, with the test tools and a browser
#   setup.sh uv ARG... runs uv
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/apt.sh

UV_VERSION=0.14.0
VENV=$PWD/.venv

say() { echo "aradus: $*" >&2; }
fail() { say "$@"; exit 1; }

# conda_install FOLDER PACKAGE...
conda_install() {
    rm -rf "$1"
    micromamba create --yes --override-channels --channel conda-forge --prefix "$@"
}

# The locked packages have wheels for Python 3.11 to 3.14. The system's comes first: distributions build
# theirs with profile-guided optimisation, which pyenv leaves out.
find_python() {
    for python in "$TOOLS"/python/{usr/,}bin/python3 /usr/bin/python3 python3 python3.{14,13,12,11}; do
        "$python" -c 'import json, ssl, sys; assert (3, 11) <= sys.version_info < (3, 15)' 2>/dev/null && return
    done
    return 1
}

apt_python() {
    if is_root; then
        apt_install python3-pip
        return
    fi
    local root=$TOOLS/python bundle=/etc/ssl/certs/ca-certificates.crt name
    name=$(run_apt apt-cache depends python3-minimal | grep -om1 'python3\.[0-9]*')
    apt_unpack "$root" python3-pip {,lib}"$name"-minimal "lib$name-stdlib" ca-certificates
    if [ ! -e "$bundle" ]; then
        # Debian's pip has the path of the system's certificates written into it.
        cat "$root"/usr/share/ca-certificates/mozilla/* >"$root/certificates.pem"
        find "$root" -path '*/certifi/core.py' -exec sed -i "s|$bundle|$root/certificates.pem|" {} +
    fi
    # Python finds its virtual environment by the name it was called with, so the wrapper hands that on.
    mv "$root/usr/bin/$name" "$root/usr/bin/$name.real"
    wrap "$root" "$root/usr/bin/$name" "exec -a \"\$0\" \"$root/usr/bin/$name.real\""
    ln -sf "$name" "$root/usr/bin/python3"
}

need_python() {
    find_python && return
    say "installing Python"
    if apt_offers python3 3.11; then
        apt_python
    elif have brew; then
        brew install python@3.13
    elif have micromamba; then
        conda_install "$TOOLS/python" python=3.13 pip
    fi
    # Given a version that the machine lacks, uv downloads it.
    find_python || python=3.13
}

find_pip() {
    for pip_python in "$python" python3 "$TOOLS/python/usr/bin/python3" /usr/bin/python3; do
        "$pip_python" -m pip --version >/dev/null 2>&1 && return
    done
    return 1
}

need_uv() {
    for uv in "$TOOLS/uv/bin/uv" uv; do
        "$uv" --version >/dev/null 2>&1 && return
    done
    say "installing uv"
    if ! find_pip && apt_offers python3-pip 0; then apt_python; fi
    find_pip || fail "found neither uv nor pip. Install one of them and run this again."
    PIP_ROOT_USER_ACTION=ignore "$pip_python" -m pip install --quiet --disable-pip-version-check \
        --upgrade --only-binary :all: --target "$TOOLS/uv" "uv==$UV_VERSION"
    uv=$TOOLS/uv/bin/uv
}

# need_packages LOCKFILE
need_packages() {
    local stamp=$VENV/$1.installed wanted
    # A virtual environment holds absolute paths: it survives neither a move nor the loss of its Python.
    if [ -e "$VENV/checkout" ] && [ "$(cat "$VENV/checkout")" != "$(pwd -P)" ]; then
        rm -rf "$VENV" "$TOOLS"
    fi
    "$VENV/bin/python" -c '' 2>/dev/null || rm -rf "$VENV"
    wanted=$(cat pyproject.toml "$1" | cksum)
    [ -x "$VENV/bin/aradus" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return

    need_python
    need_uv
    say "installing Python packages"
    [ -d "$VENV" ] || "$uv" venv --quiet --python "$python" "$VENV"
    pwd -P >"$VENV/checkout"
    rm -f "$VENV"/*.installed
    "$uv" pip install --quiet --python "$VENV" --require-hashes --compile-bytecode -r "$1"
    "$uv" pip install --quiet --python "$VENV" --no-deps --editable .
    "$VENV/bin/python" -m compileall -qq ./*/ || true
    # The development lock holds all of the other one.
    cat pyproject.toml requirements.lock | cksum >"$VENV/requirements.lock.installed"
    echo "$wanted" >"$stamp"
}

# The places where aradus itself looks.
find_postgres() {
    local folder
    for folder in "${ARADUS_POSTGRES_BIN:-}" "$VENV/postgres/bin" /usr/lib/postgresql/*/bin \
        {/opt/homebrew,/usr/local}/opt/postgresql*/bin "$(dirname "$(command -v initdb)")"; do
        [[ $("$folder/postgres" --version 2>/dev/null) =~ \)\ ([0-9]+) ]] &&
            [ "${BASH_REMATCH[1]}" -ge 14 ] && return
    done
    return 1
}

install_postgres() {
    # Left to itself, the package creates a system cluster and starts it.
    local setting=/etc/postgresql-common/createcluster.d/aradus.conf
    mkdir -p "$(dirname $setting)"
    # shellcheck disable=SC2064
    trap "rm -f $setting" EXIT
    echo 'create_main_cluster = false' >$setting
    apt_install postgresql
    rm $setting
}

unpack_postgres() {
    local root=$TOOLS/postgres program before=
    apt_unpack "$root" postgresql tzdata
    if [ ! -e /usr/share/zoneinfo/UTC ]; then
        # The time zones' folder is compiled in. Swap it for a path of equal length that the wrapper opens.
        LC_ALL=C sed -i 's|/usr/share/zoneinfo|/proc/self/fd/9/./.|' "$root"/usr/lib/postgresql/*/bin/{postgres,initdb}
        before="exec 9<\"$root/usr/share/zoneinfo\"; "
    fi
    for program in "$root"/usr/lib/postgresql/*/bin/*; do
        wrap "$root" "$VENV/postgres/bin/${program##*/}" "${before}exec \"$program\""
    done
}

need_postgres() {
    find_postgres && return
    say "installing PostgreSQL"
    rm -rf "$VENV/postgres"
    if apt_offers postgresql 14; then
        if is_root; then install_postgres; else unpack_postgres; fi
    elif have brew; then
        brew install postgresql@17
    elif have micromamba; then
        conda_install "$TOOLS/postgres" postgresql=17
        ln -s "$TOOLS/postgres" "$VENV/postgres"
    fi
    find_postgres || fail "found no PostgreSQL 14 or later to install. Install it or micromamba, or set DATABASE_URL."
}

# Playwright ships a Node.js that needs one library which a minimal system lacks.
need_playwright() {
    local node
    node=$(echo "$VENV"/lib/python*/site-packages/playwright/driver/node)
    if "$node" --version >/dev/null 2>&1 || ! have apt-get; then
        return
    elif is_root; then
        apt_install libatomic1
    else
        apt_unpack "$TOOLS/node" libatomic1
        [ "$(head -c2 "$node")" = '#!' ] || mv "$node" "$node.real"
        wrap "$TOOLS/node" "$node" "exec \"$node.real\""
    fi
}

# wrap_browser PROGRAM: make it .venv/bin/chromium, with the libraries and fonts unpacked for it.
wrap_browser() {
    local root=$TOOLS/chromium
    cat >"$root/fonts.conf" <<END
<fontconfig>
  <dir>$root/usr/share/fonts</dir><dir>/usr/share/fonts</dir><cachedir>$root/cache</cachedir>
  <include>$root/usr/share/fontconfig/conf.avail/30-metric-aliases.conf</include>
  <match><edit name="family" mode="append_last"><string>Liberation Sans</string></edit></match>
</fontconfig>
END
    wrap "$root" "$VENV/bin/chromium" "FONTCONFIG_FILE=\"$root/fonts.conf\" exec \"$1\""
}

playwright_chromium() {
    "$VENV/bin/python" -c 'from playwright.sync_api import sync_playwright
with sync_playwright() as playwright: print(playwright.chromium.executable_path)'
}

download_browser() {
    if is_root && have apt-get; then
        "$VENV/bin/playwright" install --with-deps chromium
    else
        "$VENV/bin/playwright" install chromium
    fi
    if have apt-get && ! "$(playwright_chromium)" --version >/dev/null 2>&1; then
        # shellcheck disable=SC2046
        apt_unpack "$TOOLS/chromium" libnss3 libgbm1 fonts-liberation fontconfig-config \
            $(run_apt apt-cache pkgnames | grep -xE 'lib(gtk-3-0|asound2)(t64)?')
        wrap_browser "$(playwright_chromium)"
    fi
}

need_browser() {
    local browser
    for browser in "$VENV/bin/chromium" chromium chromium-browser google-chrome; do
        have "$browser" && return
    done
    # Each Playwright release has its own browser, and a new lock file clears this stamp.
    [ -e "$VENV/browser.installed" ] && return
    say "installing Chromium"
    # Ubuntu's chromium is a snap, for which apt has no candidate.
    if ! apt_offers chromium 0; then
        download_browser
        touch "$VENV/browser.installed"
    elif is_root; then
        apt_install chromium fonts-liberation
    else
        apt_unpack "$TOOLS/chromium" chromium fonts-liberation fontconfig-config
        wrap_browser "$TOOLS/chromium/usr/lib/chromium/chromium"
    fi
}

# The mailbox tests' IMAP server. Even root only unpacks it, since installing it would start a mail service.
need_dovecot() (
    [ ! -e "$VENV/dovecot/usr/lib/dovecot/imap" ] || return 0
    is_root() { false; }
    apt_updated=
    apt_offers dovecot-imapd 0 || return 0
    say "unpacking Dovecot"
    apt_unpack "$VENV/dovecot" dovecot-core dovecot-imapd
)

case ${1:-} in
run)
    need_packages requirements.lock
    [ -n "${DATABASE_URL:-}" ] || need_postgres
    ;;
dev)
    need_packages requirements-dev.lock
    need_postgres
    need_playwright
    need_browser
    need_dovecot
    ;;
uv)
    need_python
    need_uv
    exec "$uv" "${@:2}"
    ;;
*) fail "usage: setup.sh run | dev | uv ARGUMENT..." ;;
esac
