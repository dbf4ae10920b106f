# Grids as a spec uses them. An action earns 1 for each of its claims that holds.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

cat >grids.btq <<'SPEC'
param side = 1000;
const plan = grid(["..#.", "..#.", "...."]);
state map = plan;
state copy: grid;
state field = grid(side, side, 8);

fn walled(original: grid, at: cell) -> grid {
  var changed = original;
  block(changed, at);
  return changed;
}

agent checker {
  state hunter = cell(0, 0);
  observe is_first = now == 0;

  fn claim(is_true: bool) { reward is_true ? 1 : -1000; }

  action ask requires is_first {
    let goal = cell(3, 0);
    claim(path_length(map, cell(0, 0), goal) == 7);
    claim(step_toward(map, cell(0, 0), goal) == cell(1, 0));
    claim(not sees(map, cell(0, 0), goal) and sees(map, cell(0, 2), cell(3, 2)));
    claim(blocked(map, cell(-1, 0)) and not blocked(map, free_cell(map)));

    // A grid is a value: a change reaches neither a copy nor a constant, nor the next episode.
    copy = map;
    block(map, cell(2, 2));
    claim(path_length(map, cell(0, 0), goal) == 1_000_000);
    claim(step_toward(map, cell(0, 0), goal) == cell(0, 0));
    claim(reachable(copy, cell(0, 0), goal) and reachable(plan, cell(0, 0), goal));
    claim(not reachable(walled(copy, cell(3, 1)), cell(0, 0), goal) and not blocked(copy, cell(3, 1)));
    unblock(map, cell(2, 0));
    claim(path_length(map, cell(0, 0), goal) == 3);
  }

  // A moving target on a large map that is copied in every tick, far past the limit on memory.
  action chase requires not is_first {
    field = walled(field, cell(now, side - 1));
    hunter = step_toward(field, hunter, cell(side - 1, now div 2));
    if now == 399 { claim(hunter.x == 399); }
  }
}

episode { ticks = 400; }
SPEC
expect_json '.mean_return == 10' btqc eval grids.btq random --episodes 2 -j 1 --json

# A distance compares with a constant just as it does with a variable of that value.
cat >range.btq <<'SPEC'
const root = sqrt(13);
state five = 5.0;
state same_root = root;
agent archer {
  observe ready = true;
  action measure {
    for y in 0..6 {
      for x in -6..6 {
        let gap = distance(cell(0, 0), cell(x, y));
        let again = gap;
        if (gap < 5) == (gap < five) and (gap <= 5) == (gap <= five) and
            (again > root) == (gap > same_root) and
            (distance(cell(x, y), cell(0, 0)) >= root) == (gap >= same_root) { reward 1; }
      }
    }
    if distance(cell(-2147483647 - now, 0), cell(2147483647, 131072)) > 5 { reward 9; }
    end;
  }
}
SPEC
expect_json '.mean_return == 100' btqc eval range.btq random --episodes 1 --json
expect_error 1 4096 btqc eval grids.btq random -D side=4097
