# Export to, and import from, JSON and BehaviorTree.CPP XML; and pictures.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# boss TREE
boss() {
    cat >boss.bt <<END
/// A <boss> & "friends" -->
agent boss {
  observe hp: 0..100 buckets { low < 33, fine };
  observe range: float buckets { near <= 0.1, far };

  action slam requires range == near commits;
  action Sleep;
  action walk;

  tree main {
    $1
  }

  /// Gets closer.
  tree approach {
    when range == far => walk;
  }
}
END
}

comes_back() {
    btqc compile boss.bt -o tidy.bt --emit bt
    btqc compile boss.bt -o "boss.$1" --emit "$1" 2>warnings
    btqc compile "boss.$1" -o "back/$1.bt" --emit bt 
    diff tidy.bt "back/$1.bt" || fail "$1 did not come back the same"
    rm tidy.bt "back/$1.bt"
}

boss 'selector "Say \"no\" <&> \\ ]]> é" { when hp == low and range == far => Sleep; slam; approach; }'
comes_back json
expect_text "cannot keep 'slam' from being interrupted" warnings
expect_json '.behaviortree | .type == "Selector" and
    [.children[0].children[].type] == ["hp_is_lowCondition", "range_is_farCondition", "SleepTask"]' cat boss.json
comes_back xml
[ ! -s warnings ] || fail "$(cat warnings)"
expect_text 'code="range &gt;= 0.10000000894069672"' <(sed 's/hp &lt; 33 &amp;&amp; //' boss.xml)
expect_text '<Action ID="Sleep_"/>' boss.xml

# An edit made elsewhere counts, even to a test or with a new action.
sed 's/hp &lt; 33 &amp;&amp;/hp < 20 \&\& !angry \&\&/; s|<walk/>|<Run/>|' boss.xml | sed '/<test /s/hp < 20/gone/' >edited.xml
btqc compile edited.xml -o edited.bt
expect_text "when hp < 20 and not angry and range == far => Sleep;" edited.bt
expect_text "when range == far => Run;" edited.bt

btqc compile boss.bt -o boss.svg
expect_text 'Say &quot;no&quot; &lt;&amp;&gt; \ ]]&gt; é' boss.svg
btqc compile boss.bt -o boss.dot
[ "$(dot -Tplain boss.dot | grep -c '^node')" = 9 ] || fail "the picture does not have seven nodes and two titles"
DOT=no-such-dot expect_error 1 "Graphviz" btqc compile boss.bt -o boss.svg

boss 'sequence { selector { check hp == low; walk; } retry 2 invert Sleep; parallel 1 { walk; succeed Sleep; } slam; }'
comes_back xml
expect_text "boss.bt:11: warning: in BehaviorTree.CPP a 'parallel'" warnings
expect_error 1 "boss.bt:11: the thesis's JSON has no node that acts as 'sequence'" btqc compile boss.bt -o no.json
boss 'cooldown 3 walk;'
expect_error 1 "boss.bt:11: BehaviorTree.CPP has no node that acts as 'cooldown'" btqc compile boss.bt -o no.xml
boss 'when range * 3 > 1 => walk;'
expect_error 1 "cannot test 'range * 3.0 > 1.0' exactly" btqc compile boss.bt -o no.xml
[ ! -e no.xml ] && [ ! -e no.json ] || fail "a refused export left a file"

# imports FILE TEXT...: the .bt has each text, and compiles.
imports() {
    rm -f imported.bt
    btqc compile "$1" -o imported.bt 2>warnings || fail "$(cat warnings)"
    for text in "${@:2}"; do expect_text "$text" <(tr -s ' \n' ' ' <imported.bt); done
    btqc compile imported.bt -o imported.c --memory 256
}

cat >porter.json <<'END'
{"behaviortree": {"name": "root", "type": "Selector", "children": [
  {"name": "Take it {back}", "type": "Sequence", "children": [
    {"name": "loaded", "type": "loadedCondition"}, {"name": "go", "type": "walk back"}]},
  {"name": "wait", "type": "if"}]}}
END
imports porter.json 'agent porter { observe loadedCondition: bool;' 'action walk_back;' 'if_;' \
    'reactive sequence "Take it {back}" { check loadedCondition; walk_back; }'
sed 's/"Sequence"/"Shuffle"/' porter.json >odd.json
expect_error 1 "unknown control node 'Shuffle' on line 2" btqc check odd.json
sed 's/"if"}/"if"},/' porter.json >odd.json
expect_error 1 "odd.json:4:" btqc check odd.json

# tree NODES [MORE]
tree() {
    printf '\xEF\xBB\xBF\r\n<?xml version="1.0"?>\r\n<!-- a -- b -->\r\n<root main_tree_to_execute="T">\r\n<BehaviorTree ID="T">\r\n%s\r\n</BehaviorTree>%s</root>' \
        "$1" "${2:-}" >door.xml
}

tree '<ReactiveFallback><ReactiveSequence><Open/><Inverter><Condition ID="Wet"/></Inverter><Action ID="Go" to="a"/></ReactiveSequence>
      <Go to="b"/><Go to="a"/></ReactiveFallback>' '<TreeNodesModel><Condition ID="Open"/></TreeNodesModel>'
imports door.xml 'selector { when Open and not Wet => Go; Go_2; Go; }' '/// Go to="b" action Go_2;'
tree "<ReactiveSequence><ScriptCondition code=\"0 < n <= 0x10 && !(wet || mode == 'idle')\"/><Go/></ReactiveSequence>"
imports door.xml 'observe n: float;' 'when n > 0.0 and n <= 16.0 and not (wet or mode_is_idle) => Go;'
tree '<Sequence><Go _skipIf="there"/><ForceFailure><Repeat num_cycles="2"><Knock/></Repeat></ForceFailure></Sequence>'
imports door.xml 'sequence { sticky selector { check there; Go; } invert succeed repeat 2 Knock; }'
expect_text "one step a tick" warnings
tree '<Parallel success_threshold="1" failure_threshold="-1"><A/><WhileDoElse><Condition ID="C"/><A/><B/></WhileDoElse></Parallel>'
imports door.xml 'parallel 1 { A; selector { when C => A; when not C => B; } }'

mkdir parts
echo '<root><include path="../door.xml"/><BehaviorTree ID="Enter"><Fallback><Push/><Pull/></Fallback></BehaviorTree></root>' >parts/enter.xml
tree '<ReactiveFallback><SubTree ID="Enter"/><Enter/></ReactiveFallback>' '<include path="parts/enter.xml"/>'
imports door.xml 'selector { Enter; Enter; }' 'tree Enter { sticky selector { Push; Pull; } }'
sed -i.old 's/Fallback/Mystery/g' parts/enter.xml
expect_error 1 "parts/enter.xml:1, unknown control node 'Mystery'" btqc check door.xml

# refuses TEXT NODES [MORE]
refuses() {
    tree "${@:2}"
    expect_error 1 "$1" btqc compile door.xml -o refused.bt
}
refuses "door.xml:6:2: error: unknown control node 'RoundRobin' on line 6" '<RoundRobin><A/><B/></RoundRobin>'
refuses "counts milliseconds" '<Timeout msec="5"><A/></Timeout>'
refuses "can fail while enough children may yet succeed" '<Parallel success_count="1"><A/><B/></Parallel>'
refuses "cannot name itself" '<SubTree ID="T"/>'
refuses "no tree with that ID" '<SubTree ID="U"/>'
refuses "blackboard of its own" '<SubTree ID="U"/>' '<BehaviorTree ID="U"><ScriptCondition code="a"/></BehaviorTree>'
refuses "cannot import the script 'a := 1'" '<ScriptCondition code="a := 1"/>'
refuses "runs a script when it ends" '<A _onSuccess="a := 1"/>'
refuses "too few children" '<Sequence/>'
refuses "there is no file" '<A/>' '<include path="gone.xml"/>'
refuses "door.xml:6:1: error: cannot read this XML: mismatched tag" '<Sequence><A></Sequence>'
refuses "limit of 256" "$(printf '<Inverter>%.0s' {1..300})<A/>$(printf '</Inverter>%.0s' {1..300})"
refuses "limit of 256 actions" "<Sequence>$(printf '<A%d/>' {1..257})</Sequence>"
