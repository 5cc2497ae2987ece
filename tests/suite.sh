#!/bin/sh
# Runs one suite of `make check` and keeps its counts, or sums what was kept.
#
#   suite.sh RESULTS expect NAME...            these suites are going to run
#   suite.sh RESULTS counted NAME COMMAND...   the command's last line holds its counts
#   suite.sh RESULTS list PROGRAM              a make target for each suite of a Criterion program
#   suite.sh RESULTS criterion PROGRAM SUITE
#   suite.sh RESULTS absent NAME REASON        counts a suite that this copy lacks as skipped
#   suite.sh RESULTS sum MAKE_STATUS
#
# Output is held back until a suite ends, so that parallel suites do not interleave.
set -u
results=$1 action=$2
shift 2
mkdir -p "$results"

expect() {
    printf '%s\n' "$@" >>"$results/expected"
}

# Prints a suite's output, with its place among the suites and the time since the first began.
show() {
    [ -f "$results/expected" ] || { cat && return; }
    ended=$(find "$results" -name '*.counts' | wc -l) all=$(wc -l <"$results/expected")
    seconds=$(($(date +%s) - $(date +%s -r "$results/expected")))
    sed "1s|^|$(printf '[%2d/%d %d:%02d] ' "$ended" "$all" $((seconds / 60)) $((seconds % 60)))|"
}

# A suite that ends badly or runs nothing has failed, whatever it counted.
record() { # NAME STATUS PASSED FAILED SKIPPED
    failed=$4
    if [ "$failed" -eq 0 ] && { [ "$2" -ne 0 ] || [ $(($3 + $5)) -eq 0 ]; }; then
        echo "$1: FAILED, with exit status $2 after $3 passed tests"
        failed=1
    fi
    echo "$3 $failed $5 $1" >"$results/$1.counts"
}

counted() {
    name=$1 log=$results/$1.log
    shift
    "$@" >"$log" 2>&1 </dev/null
    status=$?
    pattern='^\([0-9]*\) passed, \([0-9]*\) failed, \([0-9]*\) skipped$'
    counts=$(sed -n "\$s/$pattern/\\1 \\2 \\3/p" "$log")
    record "$name" "$status" ${counts:-0 0 0}
    sed "\${/$pattern/d}" "$log" | show
}

list() {
    "$1" --list | sed -n "s|^\([A-Za-z0-9_]*\): [0-9]* tests*\$|criterion/$1/\1|p" | grep . ||
        { echo "$1 has no tests" >&2; exit 1; }
}

criterion() {
    name=${1##*/}.$2
    log=$results/$name.log tap=$results/$name.tap
    : >"$tap"
    # Criterion can hang when it runs tests with unequal timeouts in parallel; make is the pool.
    "$1" --jobs 1 --filter "$2/*" --tap="$tap" >"$log" 2>&1 </dev/null
    status=$?
    skipped=$(grep -c "^ok - $2::.* # SKIP" "$tap")
    passed=$(($(grep -c "^ok - $2::" "$tap") - skipped))
    failed=$(grep -c "^not ok - $2::" "$tap")
    [ "$status" -eq 0 ] || cat "$log"
    verdict=ok
    [ "$status" -eq 0 ] || verdict=FAILED
    total=$((passed + failed + skipped))
    record "$name" "$status" "$passed" "$failed" "$skipped"
    printf '%-32s %s (%d of %d)\n' "$name" "$verdict" "$passed" "$total" | show
    grep "^ok - $2::.* # SKIP" "$tap" | sed 's/^ok - /    skipped: /'
}

absent() {
    record "$1" 0 0 0 1
    printf '%-32s skipped: %s\n' "$1" "$2" | show
}

sum() {
    [ "$1" -eq 0 ] || record build "$1" 0 0 0
    cat "$results"/*.counts | awk '
        { passed += $1; failed += $2; skipped += $3 }
        $2 { names = names " " $4 }
        END {
            if (failed) print "Failures in:" names
            printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
            exit failed || !passed
        }'
}

"$action" "$@"
