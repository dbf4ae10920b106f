# Each limit of the language at its edge and just past it, and inputs that are merely very long.
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/common.sh"

# many COUNT TEXT: TEXT that many times, with \1 for the count so far and \2 for the next.
many() { paste <(seq 0 $(($1 - 1))) <(seq "$1") | sed -E "s/(.*)\t(.*)/$2/" | tr -d '\n'; }

passes() { "$@" >long.btq && btqc check long.btq >/dev/null 2>said || fail "$*: $(head -c 999 said)"; }

# refused TEXT MAKER COUNT
refused() {
    "$2" "$3" >long.btq
    expect_error 1 "$1" btqc check long.btq
    [ "$(btqc check long.btq 2>&1 | grep -c 'error: ')" = 1 ] || fail "$2 $3 gives several errors"
}

# edge LIMIT TEXT MAKER
edge() {
    passes "$3" "$1"
    refused "$2" "$3" $(($1 + 1))
}

in_action() { echo "agent a { state x = 0; action go { $1 } }"; }
in_tree() { echo "agent a { observe on = now > 0; action go { } $1 }"; }

parentheses() { in_action "x = $(many "$1" '(x + ')1$(many "$1" ')');"; }
signs() { in_action "x = $(many "$1" '- ')x;"; }
blocks() { in_action "$(many "$1" 'if x > 0 { ')$(many "$1" '}')"; }
selectors() { in_tree "tree main { $(many "$1" 'selector { ')go;$(many "$1" '}') }"; }
subtrees() { in_tree "$(many "$1" 'tree t\1 { t\2; } ') tree t$1 { go; }"; }
structs() { echo "struct s0 { x: int; } $(many $(($1 - 1)) 'struct s\2 { x: s\1; }') agent a { }"; }
for maker in parentheses signs blocks selectors subtrees structs; do
    edge 256 'nesting limit of 256' $maker
done
for maker in parentheses signs blocks selectors subtrees; do
    refused 'nesting limit of 256' $maker 20000
done

sum() { in_action "x = x$(many "$1" ' + x');"; }
constant_sum() { echo "fn f(x: int) -> int { return x$(many "$1" ' + x'); } const c = f(1); agent a { }"; }
edge 10000 'limit of 10,000 operators' sum
passes constant_sum 10000
refused 'limit of 10,000 operators' sum 200000

observations() { echo "agent a { $(many "$1" 'observe o\1: 0..0;') action go; }"; }
actions() { echo "agent a { $(many "$1" 'action a\1;') }"; }
instances() { echo "agent a[$1] { }"; }
all_instances() { echo "agent a[$(($1 - 1))] { } agent b { }"; }
state() { echo "state cells: [$1]int; agent a { }"; }
shared_state() { echo "agent a[2] { state cells: [$1]int; }"; }
edge 64 'limit of 64 observations' observations
edge 256 'limit of 256 actions' actions
edge 1024 'limit of 1,024' instances
edge 1024 'limit of 1,024 instances' all_instances
edge 4194304 'limit of 16 MB' state
edge 2097152 "shrink 'cells'" shared_state

calls() { echo "fn f0() { } $(many $(($1 - 1)) 'fn f\2() { f\1(); }') agent a { }"; }
constant_calls() {
    echo "fn f0() -> int { return 0; } $(many "$1" 'fn f\2() -> int { return 1 + f\1(); }')"
    echo "const c = f$1(); agent a { }"
}
iterations() { echo "fn f() -> int { for i in 1..$1 { } return 0; } const c = f(); agent a { }"; }
edge 1000 'limit of 1,000 nested calls' calls
passes constant_calls 999
edge 10000000 'limit of 10 million iterations' iterations

earlier_constants() { echo "const c0 = 0; $(many "$1" 'const c\2 = c\1 + 1;') agent a { }"; }
later_constants() { echo "$(many "$1" 'const c\1 = c\2 + 1;') const c$1 = 0; agent a { }"; }
else_ifs() { in_action "$(many "$1" 'if x == \1 { x = \2; } else ') { }"; }
table() { echo "const t = [$(many "$1" '-\1, ')]; agent a { }"; }
passes earlier_constants 20000
edge 1000 'limit of 3,000 levels' later_constants
refused 'limit of 3,000 levels' later_constants 20000
passes else_ifs 20000
passes table 20000

echo 'agent a { }' >full.btq
head -c $(((64 << 20) - 12)) /dev/zero | tr '\0' ' ' >>full.btq
btqc check full.btq
echo >>full.btq
expect_error 1 'limit of 64 MB' btqc check full.btq
