#!/bin/sh
# Fails on an include or a call that ROOT/make/layers.txt does not allow, and on a circle.
#
#   layers.sh ROOT OBJECT...      each object's path ends in ROOT/MODULE.o
#
# A module is a .c file with the header of the same name. Includes are read from the sources, and
# calls from the objects' symbols, so that a header which declares another file's functions hides
# nothing.
set -eu
root=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
: >"$scratch/edges"

(cd "$root" && grep -rnE --include='*.[ch]' '^\s*#\s*include\s*["<]' -- *) >"$scratch/includes"
nm --print-file-name --extern-only --portability "$@" >"$scratch/symbols"

status=0
awk -v root="$root" -v edges="$scratch/edges" '
    function complain(text) { print text; failed = 1 }
    function module_of(path) { sub(/\.[cho]$/, "", path); return path }
    function layer_of(path) {
        while (!(path in row) && sub(/\/[^\/]*$/, "", path)) {}
        return path
    }
    function need(from, to, place, verb,    user, used) {
        user = layer_of(from); used = layer_of(to)
        if (user != used && used != "base" && !((user, used) in allowed))
            complain(root "/" place ": " user " " verb ", but may not use " used)
        if (from != to) print from, to >edges
    }

    FILENAME == ARGV[1] && NF && !/^#/ {
        row[$1]
        for (i = 2; i <= NF; i++) {
            allowed[$1, $i]
            if ($i ~ /^</) closed[$i]
            else if (!($i in row)) complain(FILENAME ": " $1 " names " $i ", which is not above it")
        }
    }
    FILENAME == ARGV[2] {
        split($0, at, ":"); place = at[1] ":" at[2]; from = module_of(at[1])
        if (!(layer_of(from) in row)) complain(root "/" place ": its folder has no row in " ARGV[1])
        match($0, /["<][^">]*[">]/); header = substr($0, RSTART, RLENGTH)
        for (name in closed)
            if (index(header, substr(name, 1, length(name) - 1)) == 1 &&
                !((layer_of(from), name) in allowed))
                complain(root "/" place ": " layer_of(from) " may not include " header)
        to = module_of(substr(header, 2, length(header) - 2))
        if (header ~ /^</ && !(layer_of(to) in row)) next
        if (to !~ /\// || to ~ /^\.\.?\//) {
            beside = from; sub(/[^\/]*$/, "", beside); to = beside to
            while (sub(/\/\.\//, "/", to) || sub(/[^\/.]+\/\.\.\//, "", to)) {}
        }
        need(from, to, place, "includes " header)
    }
    FILENAME == ARGV[3] {
        object = $1; sub(/:$/, "", object); sub("^(.*/)?" root "/", "", object)
        if ($3 == "U") uses[module_of(object), $2]
        else owner[$2] = module_of(object)
    }
    END {
        for (use in uses) {
            split(use, pair, SUBSEP)
            if (pair[2] in owner) need(pair[1], owner[pair[2]], pair[1] ".c", "calls " pair[2])
        }
        exit failed
    }
' "$root/make/layers.txt" "$scratch/includes" "$scratch/symbols" >&2 || status=1

if ! sort -u "$scratch/edges" | LC_ALL=C tsort >/dev/null 2>"$scratch/circles"; then
    awk '/contains a loop/ { printf "%sthese modules need each other:", (NR > 1 ? "\n" : ""); next }
        { printf " %s", $2 } END { print "" }' "$scratch/circles" | sort -u >&2
    status=1
fi
exit $status
