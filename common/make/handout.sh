#!/bin/sh
# Unpacks the source from standard input into a new folder, and takes every fix out of it.
#
#   tar ... | handout.sh PITFALLS FOLDER
set -eu
pitfalls=$1 folder=${2%/}
if [ -e "$folder" ] && ! rmdir "$folder" 2>/dev/null; then
    echo "make handout: $folder is in use. Remove it, or name another with HANDOUT=DIR." >&2
    exit 1
fi

# It gets its name only once it is safe to give out.
mkdir -p "$(dirname "$folder")"
draft=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$draft"' EXIT
tar --extract --no-same-owner --directory "$draft"

# These suites' programs are the chapters' fixes, or bugs of the same kinds with theirs.
(cd "$draft/tests" && rm -rf bench cases cli fixture kernels packages released search)
find "$draft/tests/chapters" -mindepth 2 -maxdepth 2 ! -name '*.[ch]' -exec rm -rf {} +
"$pitfalls" handout-metadata "$draft"

find "$draft" -name '*fixed*.svg' -delete
find "$draft" -name '*.md' -exec sed -i \
    -e '/^<!-- fix -->/,/^<!-- end of fix -->/d' \
    -e 's|\[\([^]]*\)\]([^)]*solutions/[^)]*)|\1|g' {} +

chmod 755 "$draft"
mv "$draft" "$folder"
