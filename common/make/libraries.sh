#!/bin/sh
# Unpacks library packages and keeps their headers, shared libraries and bwrap as plain files in
# DEPS/include, DEPS/lib and DEPS/bin, a folder that can be moved or installed.
#
#   libraries.sh BUILD DEPS "NAME..." missing|whole PACKAGE...
#
# The names are the linker's, of the libraries to keep if the packages have them.
# `whole` also copies what they need from this system, but for the C library, so that the folder
# serves a machine that has none of it.
set -eu
build=$1 deps=$2 names=$3 extent=$4
shift 4
stage=$(mktemp -d "$build/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT
sh common/make/unpack.sh "$build" "$stage/root" "$@"

root=$stage/root kept=$stage/kept
triplet=$(gcc -print-multiarch)
mkdir -p "$kept/include" "$kept/lib" "$kept/bin" "$kept/licences"

keep_dependencies() {
    LD_LIBRARY_PATH=$root/usr/lib/$triplet:$root/lib/$triplet ldd "$1" |
        sed -n 's/.* => \(.*\) (0x.*/\1/p' | while read -r library; do
        case $extent:$library in
        */libc.so.* | */libm.so.* | */libdl.so.* | */librt.so.* | */libpthread.so.*) ;;
        */libanl.so.* | */libresolv.so.* | */libgcc_s.so.* | */libstdc++.so.*) ;;
        whole:* | *:"$root"/*) cp -L "$library" "$kept/lib" ;;
        esac
    done
}

for name in $names; do
    link=$root/usr/lib/$triplet/lib$name.so
    [ -L "$link" ] || continue
    # The link dangles when the library itself is installed and only its headers were missing.
    library=$link
    [ -e "$link" ] || library=/usr/lib/$triplet/$(basename "$(readlink "$link")")
    soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
    cp -L "$library" "$kept/lib/$soname"
    echo "INPUT($soname)" >"$kept/lib/lib$name.so"
    keep_dependencies "$library"
done
for headers in include "include/$triplet" include/glib-2.0 "lib/$triplet/glib-2.0/include"; do
    [ ! -d "$root/usr/$headers" ] || cp -RL "$root/usr/$headers/." "$kept/include"
done
rm -rf "$kept"/include/gio* "$kept/include/glib-2.0" "${kept:?}/include/$triplet"
if [ -x "$root/usr/bin/bwrap" ]; then
    cp "$root/usr/bin/bwrap" "$kept/bin"
fi
for notice in "$root"/usr/share/doc/*/copyright; do
    [ ! -f "$notice" ] || cp "$notice" "$kept/licences/$(basename "$(dirname "$notice")")"
done

mkdir -p "$deps"
cp -R "$kept/." "$deps"
