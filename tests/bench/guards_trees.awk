# Prints one made-up tree, either as the end of a .bt file or as the body of a C function that
# decides the same by if and else. Variables: shape (list or nest), size, tests (any, floats or
# sets) and language (bt or c).
function roll(count) { dice = dice * 16807 % 2147483647; return dice % count }
function either(bt, c) { return language == "bt" ? bt : c }
function input(name) { return either(name, "in->" name) }

function set_test(name, count, members,    member, bt, mask) {
    for (member = 0; member < count; member++) {
        if (roll(2) && (mask || member < count - 1)) continue
        bt = bt (mask ? ", " : "") (members ? targets[member + 1] : member)
        mask += 2 ^ member
    }
    return either(name " in {" bt "}", "(" mask " >> in->" name " & 1)")
}

function test(    kind) {
    kind = tests == "floats" ? roll(2) : tests == "sets" ? 2 + roll(3) : roll(8)
    if (kind < 2)
        return input(kind ? "range" : "bearing") (roll(2) ? " < " : " >= ") \
               sprintf("%.2f", (4 + roll(13)) / 20) either("", "f")
    if (kind == 2) return set_test("target", 8, 1)
    if (kind == 3) return set_test("ammo", 10)
    if (kind == 4) return set_test("allies", 8)
    if (kind == 5) return input("hp") (roll(2) ? " < " : " >= ") (20 + 10 * roll(7))
    return (roll(2) ? either("not ", "!") : "") input(kind == 6 ? "seen" : "covered")
}

function action(    name) {
    name = actions[1 + roll(7)]
    return either(name ";", "return NPC_" toupper(name) ";")
}

function list(count,    rule, part, condition) {
    print either("selector {", "{")
    for (rule = 0; rule < count; rule++) {
        condition = test()
        for (part = 2; part * part < count * 4 && part <= 6; part++)
            condition = condition either(" and ", " && ") test()
        print either("when " condition " =>", "if (" condition ")"), action()
    }
    print action(), "}"
}

function nest(depth,    condition) {
    if (depth == 0) { print action(); return }
    condition = test()
    print either("selector { when " condition " =>", "{ if (" condition ")")
    nest(depth - 1)
    nest(depth - 1)
    print "}"
}

BEGIN {
    dice = 12345
    split("flee heal strike shoot reload chase patrol", actions)
    split("nothing rat wolf bandit knight ogre drake lich", targets)
    print either("tree main {", "")
    if (shape == "list") list(size); else nest(size)
    print either("} }", "")
}
