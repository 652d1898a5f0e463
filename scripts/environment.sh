# Sourced by the other scripts: goes to the checkout and installs the project into .venv.

caller=$PWD
cd "$(dirname "$0")/.."
checkout=$PWD

fail() {
    echo "$1" >&2
    exit 1
}

# install_project EXTRAS: does nothing while the dependency files are unchanged.
install_project() {
    if [ ! -x .venv/bin/python ]; then
        for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
            [ -n "$python" ] || fail "Tabgrant needs Python 3.11 or later: https://www.python.org/downloads/"
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        "$python" -m venv .venv || {
            rm -rf .venv
            fail "Could not make a virtual environment. On Debian and Ubuntu: sudo apt install python3-venv"
        }
    fi
    stamp=".venv/installed$1"
    wanted=$(cat pyproject.toml constraints.txt | cksum)
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing Tabgrant's Python packages into .venv" >&2
        .venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".$1" >&2
        echo "$wanted" >"$stamp"
    fi
}

# need PACKAGE COMMAND...: installs Debian's PACKAGE unless one of the commands exists.
need() {
    package=$1
    shift
    for program in "$@"; do command -v "$program" >/dev/null && return; done
    if [ "$(id -u)" = 0 ]; then as_root=env; else as_root="sudo -n"; fi
    $as_root apt-get --version >/dev/null 2>&1 ||
        fail "This needs $package. Install it (on Debian: sudo apt install $package) and run this again."
    [ -n "${lists_are_fresh:-}" ] || $as_root apt-get update -qq
    lists_are_fresh=yes
    echo "Installing Debian's $package" >&2
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$package" >/dev/null
}

need_firefox() {
    need firefox-esr "${FIREFOX:-firefox-esr}" firefox /Applications/Firefox.app/Contents/MacOS/firefox
}

need_chromium() {
    need chromium "${CHROMIUM:-chromium}" chromium-browser
}

install_node_packages() {
    need npm npm
    wanted=$(cksum <package-lock.json)
    if [ "$(cat node_modules/.installed 2>/dev/null)" != "$wanted" ]; then
        npm ci --no-audit --no-fund --loglevel=error
        echo "$wanted" >node_modules/.installed
    fi
}

# run_module MODULE ARGUMENT...: runs one of the scripts that drive real Firefox through the test harness.
run_module() {
    install_project "[dev]"
    need_firefox
    cd "$caller"
    PYTHONPATH=$checkout exec "$checkout/.venv/bin/python" -P -m "$@"
}
