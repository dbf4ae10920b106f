#!/bin/sh
# embed.sh NAME FILE...: prints C that defines `const EmbeddedFile NAME[]` with the files' bytes.
set -eu
name=$1
shift
printf '#include "base/embedded.h"\n'
number=0
for file; do
    printf 'static const unsigned char bytes_%d[] = {\n' "$number"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    printf '0};\n'
    number=$((number + 1))
done
printf 'const EmbeddedFile %s[] = {\n' "$name"
number=0
for file; do
    printf '{"%s", (const char *)bytes_%d},\n' "${file##*/}" "$number"
    number=$((number + 1))
done
printf '{0, 0}};\n'
