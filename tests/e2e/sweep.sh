# btqc sweep: the grid, its tables, going on after an interruption, failed jobs, and MPI.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

cat >bet.btq <<'SPEC'
param prize = 3;
param seed = 0;
param spot = cell(0, 0);
agent gambler {
  state lucky = chance(0.5);
  observe lucky;
  action bet { reward lucky ? 12 div prize : -5; end; }
  action fold { end; }
}
SPEC
flags=(--steps 300,600 --seeds 1..2 --effort low)

# column FILE NAME: its values on one line.
column() {
    awk -F, -v name="$2" 'NR == 1 { while ($++at != name) if (at > NF) exit 1; next }
        { printf "%s%s", (NR > 2 ? " " : ""), $at }' "$1"
}

expect_same_results() {
    diff -r "$1" "$2" || fail "$1 and $2 differ"
}

# A job is the build with the same flags, and the summary is that of the jobs.
expect_json '.jobs == 8 and .reused == 0 and .failed == 0 and
        [.points[] | [.params.prize, .settings.steps]] ==
            [["3", "300"], ["3", "600"], ["6", "300"], ["6", "600"]] and
        (.points[0].objective - 2 | fabs) < 0.1 and (.points[3].objective - 1 | fabs) < 0.1' \
    btqc sweep bet.btq -D prize=3,6 "${flags[@]}" -o whole -j 3 --json
[ "$(column whole/bet.sweep.csv seed)" = '1 2 1 2 1 2 1 2' ] || fail "the seeds are wrong"
read -r first second _ <<<"$(column whole/bet.sweep.csv objective)"
expect_json ".tree.objective == $second" \
    btqc build bet.btq -D prize=3 --steps 300 --seed 2 --effort low -o alone --json
cmp alone/bet.bt whole/prize=3,steps=300,effort=low/seed-2/bet.bt
read -r margin _ <<<"$(column whole/bet.summary.csv objective_ci95)"
expect_json "($first - $second | fabs / 2 * 12.706) / $margin | . > 0.999 and . < 1.001" echo 0

# A sweep that is stopped, then widened, ends with the same bytes, on any number of threads.
"$BTQC" sweep bet.btq -D prize=3 "${flags[@]}" -o parts -j 1 2>stopped.txt &
sweeper=$!
until [ -e parts/prize=3,steps=300,effort=low/seed-1/result.json ]; do
    kill -0 $sweeper
    sleep 0.005
done
kill -TERM $sweeper
status=0
wait $sweeper || status=$?
[ $status = 130 ] || fail "an interrupted sweep gave status $status"
expect_text 'the same command goes on' stopped.txt
expect_json '.reused >= 1 and .reused < 4' \
    btqc sweep bet.btq -D prize=3,6 "${flags[@]}" -o parts -j 1 --json
expect_same_results whole parts

# Only a change to the spec or the flags makes a finished job run again, and an edited tree is kept.
one_point=(-D prize=3 --steps 300 --effort low --seeds 1,2 -o parts --json)
expect_json '.reused == 2' btqc sweep bet.btq "${one_point[@]}" --resume
echo '// changed' | tee -a bet.btq >>parts/prize=3,steps=300,effort=low/seed-1/bet.bt
expect_error 1 '--force' btqc sweep bet.btq "${one_point[@]}"
expect_json '.reused == 1' btqc sweep bet.btq "${one_point[@]}" --force

# One failed job does not lose the others. Values stay text, and columns stay apart.
expect_error 1 '1 of 2 builds failed' \
    btqc sweep bet.btq -D prize=0,3 -D 'spot=cell(1, 2)' -D seed=-1+2 --steps 300 -o 'my sweep'
expect_text 'prize,spot,param_seed,steps,seed,objective,' 'my sweep/bet.sweep.csv'
grep -q "^0,\"cell(1, 2)\",'-1+2,300,1,,*failed,.*bet.btq:7:.*zero" 'my sweep/bet.sweep.csv' ||
    fail "no failure in: $(cat 'my sweep/bet.sweep.csv')"
grep -q '^3,.*,done,' 'my sweep/bet.sweep.csv' || fail "the good job was lost"

expect_error 2 prise btqc sweep bet.btq -D prise=1,2 -o refused
expect_error 2 alpha btqc sweep bet.btq --alpha 0.1,fast -o refused
expect_error 2 'is empty' btqc sweep bet.btq --seeds 5..1 -o refused
expect_error 2 twice btqc sweep bet.btq --seeds 1..3,2 -o refused
expect_error 2 twice btqc sweep bet.btq -D prize=1 -D prize=2 -o refused
expect_error 2 'limit of 100,000' btqc sweep bet.btq -D prize=1..1000 --seeds 0..100 -o refused
[ ! -e refused ] || fail "a refused sweep left files"

mkdir without-mpi
cp "$BTQC" without-mpi/btqc
expect_error 1 'install MPICH' env PMI_SIZE=2 without-mpi/btqc sweep bet.btq -o refused

[ -x "$BTQC-mpi" ] && command -v mpirun.mpich >/dev/null || exit 0
two_ranks() {
    # The MPI library keeps memory to the end.
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 UCX_TLS=self,sm FI_PROVIDER=shm \
        mpirun.mpich -launcher fork -iface lo -hosts 127.0.0.1 -n 2 "$BTQC" "$@"
}
sed -i '$d' bet.btq
two_ranks sweep bet.btq -D prize=3,6 "${flags[@]}" -o ranks --json >ranks.json
expect_json 'length == 1 and .[0].jobs == 8' jq -s . ranks.json
expect_same_results whole ranks
expect_error 2 prise two_ranks sweep bet.btq -D prise=1,2 -o refused
