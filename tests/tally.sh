# tally.sh LOG...: counts the results of `make check`, each unit test as one, and shows the logs of
# the failures. It fails if any test did, or if none ran.
passed=0 failed=0 skipped=0
for log; do
    result=$(sed -n 's/^:global-test-result: //p' "${log%.log}.trs" 2>/dev/null)
    units=$(sed -n 's/.*Synthesis:.*Passing: \([0-9]*\).*/\1/p' "$log" 2>/dev/null | tail -n 1)
    passed=$((passed + ${units:-0}))
    case $result in
    PASS) [ -n "$units" ] || passed=$((passed + 1)) ;;
    SKIP) skipped=$((skipped + 1)) ;;
    *)
        failed=$((failed + 1))
        echo "== $log"
        tail -n 60 "$log"
        ;;
    esac
done
echo "$passed passed, $failed failed$([ $skipped = 0 ] || echo ", $skipped skipped")"
[ $failed = 0 ] && [ $passed != 0 ]
