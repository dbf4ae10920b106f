# What a second core gives a sweep, as a second job and as a second MPI process.
source "$SOURCE_ROOT/tests/bench/measure.bash"

sweep=("$BTQC" sweep "$EXAMPLES/guard.btq" -D raid_chance=0.2,0.4 --seeds 1..10)
"${sweep[@]}" --seeds 1 -o warm >/dev/null
measure "${sweep[@]}" -j 1 -o one
one_core=$wall
printf '20 builds of guard on one core: %.1f s\n' "$wall"

measure "${sweep[@]}" -j 2 -o two
diff -r one two
printf 'on two cores: %.2fx as fast\n' "$(calculate "$one_core / $wall")"

[ -x "$BTQC-mpi" ] && command -v mpirun.mpich >/dev/null || exit 0
measure env UCX_TLS=self,sm FI_PROVIDER=shm \
    mpirun.mpich -launcher fork -iface lo -hosts 127.0.0.1 -n 2 "${sweep[@]}" -j 1 -o ranks
diff -r one ranks
printf 'in two MPI processes: %.2fx as fast\n' "$(calculate "$one_core / $wall")"
