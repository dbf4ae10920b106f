# The cost of a step toward a target, in CPU time, on small and large maps.
./grid-cases
