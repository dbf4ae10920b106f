# The CSV reader on a log of ten million rows and eight columns.
set -euo pipefail
log=$(mktemp)
trap 'rm -f "$log"' EXIT
awk 'BEGIN {
    print "episode,time,hp,armed,threat,distance,action,reward"
    for (row = 0; row < 10000000; row++)
        printf "%d,%d,%d,true,%d,%d.%d,shoot,-1.0\n",
            row / 200, row % 200, row % 101, row % 61, row % 17, row % 997
}' >"$log"
./csv-rows "$log"
