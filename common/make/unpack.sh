#!/bin/sh
# Unpacks Debian or Ubuntu packages, with whichever of their dependencies this machine lacks,
# into a folder. It needs no root and changes nothing outside BUILD.
#
#   unpack.sh BUILD FOLDER PACKAGE...
set -eu
build=$1 folder=$2
shift 2
wanted=$*

fail() {
    printf '%s\n' "Set-up failed: $1" \
        "  Install these, or your distribution's equivalents, and run make again: $wanted" >&2
    exit 1
}

command -v apt-get >/dev/null || fail "this system has no apt-get to fetch packages with."
mkdir -p "$folder"
state=$(realpath "$(mktemp -d "$build/apt.XXXXXX")")
downloads=$state/downloads
trap 'rm -rf "$state"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$downloads"

# The system's hooks would clean the system's cache and run its update notifiers.
printf '#clear %s;\n' APT::Update::Pre-Invoke APT::Update::Post-Invoke \
    APT::Update::Post-Invoke-Success >"$state/apt.conf"
apt() {
    LC_ALL=C apt-get -qq -c "$state/apt.conf" -o Dir::State::Lists="$state/lists" \
        -o Dir::Cache="$state/cache" -o Debug::NoLocking=1 -o APT::Sandbox::User=root \
        -o Acquire::Languages=none "$@"
}

echo "Reading the distribution's package lists, for: $wanted"
# One unreachable source among several is no reason to stop: the next step tells.
apt update >"$state/update.log" 2>&1 || true
plan=$(apt --simulate --no-install-recommends --reinstall install "$@") || {
    head -n 5 "$state/update.log" >&2
    fail "apt cannot find them. Set-up needs the network once (and, on Ubuntu, 'universe')."
}
# Other libraries' headers are large, and serve only static linking. GLib's may lie in libgio's.
packages=$({
    printf '%s\n' "$@"
    echo "$plan" | awk '$1 == "Inst" && ($2 !~ /-dev/ || $2 ~ /^libgio.*-dev$/) { print $2 }'
} | sort -u)

echo "Fetching and unpacking under $build/:"
echo $packages | fold -s -w 76 | sed 's/^/  /'
(cd "$downloads" && apt download $packages) || fail "the download did not finish."
for package in "$downloads"/*.deb; do
    dpkg-deb --extract "$package" "$folder"
done
