# Writes a random planning problem as a spec, after Schwab and Hlavacs's: `facts` truths with any
# start, and `actions` with preconditions, conditional effects and costs. With `answers` it writes
# each start and its least cost, or null, found by value iteration with no help from btqc.
#   awk -v seed=1 -v facts=10 -v actions=10 [-v answers=1] -f planning_problem.awk

# Awks differ in their own random numbers.
function draw(count) {
    seed = (seed * 16807) % 2147483647
    return int(seed / 2147483647 * count)
}

# Up to `count` different facts, joined by `and`; four in five must be true.
function condition(count,    text, taken, fact) {
    for (; count > 0; count--) {
        fact = draw(facts)
        if (!taken[fact]++) text = text (text ? " and " : "") (draw(5) ? "" : "not ") "f" fact
    }
    return text
}

function add_effect(action, fact, value,    effect) {
    effect = effects[action]++
    targets[action, effect] = fact
    values[action, effect] = value
    guards[action, effect] = condition(draw(2))
}

function invent(    action, more, fact) {
    seed = seed * 7919 + 1
    for (more = 4; more > 0; more--) draw(1)
    for (action = 0; action < actions; action++) {
        needs[action] = condition(draw(4))
        costs[action] = 1 + draw(90)
        add_effect(action, action % facts, 1)
        for (more = 1 + draw(4); more > 0; more--) {
            fact = draw(facts)
            add_effect(action, fact, draw(5) > 0)
        }
    }
    for (fact = 0; fact < int(0.65 * facts); fact++) goal = goal (fact ? " and f" : "f") fact
}

function print_spec(    fact, action, effect, change) {
    print "agent solver {"
    for (fact = 0; fact < facts; fact++)
        print "  state f" fact " = chance(0.5);\n  observe f" fact ";"
    for (action = 0; action < actions; action++) {
        print "  action a" action (needs[action] ? " requires " : "") needs[action] \
            " cost " costs[action] " {"
        for (effect = 0; effect < effects[action]; effect++) {
            change = "f" targets[action, effect] (values[action, effect] ? " = true;" : " = false;")
            print "    " (guards[action, effect] ? "if " guards[action, effect] " { " change " }" : change)
        }
        print "  }"
    }
    print "  goal " goal ";\n}"
}

function bit(state, fact) { return int(state / 2 ^ fact) % 2 }

function holds(text, state,    parts, count, is_negated) {
    for (count = split(text, parts, " and "); count > 0; count--) {
        is_negated = sub(/^not /, "", parts[count])
        if (bit(state, substr(parts[count], 2)) == is_negated) return 0
    }
    return 1
}

function after(action, state,    effect, fact) {
    for (effect = 0; effect < effects[action]; effect++) {
        fact = targets[action, effect]
        if (holds(guards[action, effect], state))
            state += (values[action, effect] - bit(state, fact)) * 2 ^ fact
    }
    return state
}

function print_answers(    least, state, action, end, has_changed, fact, text) {
    for (state = 0; state < 2 ^ facts; state++) if (holds(goal, state)) least[state] = 0
    do {
        has_changed = 0
        for (state = 0; state < 2 ^ facts; state++) {
            for (action = 0; action < actions; action++) {
                if (!holds(needs[action], state) || !((end = after(action, state)) in least)) continue
                if ((state in least) && least[state] <= least[end] + costs[action]) continue
                least[state] = least[end] + costs[action]
                has_changed = 1
            }
        }
    } while (has_changed)
    for (state = 0; state < 2 ^ facts; state++) {
        text = ""
        for (fact = 0; fact < facts; fact++) text = text (fact ? ",f" : "f") fact "=" bit(state, fact)
        print text, (state in least) ? least[state] : "null"
    }
}

BEGIN {
    invent()
    if (answers) print_answers()
    else print_spec()
}
