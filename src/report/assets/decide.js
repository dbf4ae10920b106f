// A fresh tick of a tree, as the compiled tree makes it: ints wrap at 32 bits, and floats are
// binary32. A `random` is taken in order of weight.

/** @type {Record<string, (a: number, b: number, c: number) => number | boolean>} */
const OPERATIONS = {
  'not': (a) => !a,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  'div': (a, b) => Math.floor(a / b),
  '%': (a, b) => a - b * Math.floor(a / b),
  '?': (a, b, c) => (a ? b : c),
  'negate': (a) => -a,
  'min': (a, b) => Math.min(a, b),
  'max': (a, b) => Math.max(a, b),
  'clamp': (a, b, c) => Math.min(Math.max(a, b), c),
  'abs': Math.abs,
  'sign': Math.sign,
  'floor': Math.floor,
  'ceil': Math.ceil,
  'round': (a) => Math.sign(a) * Math.round(Math.abs(a)),
  'int': Math.trunc,
  'float': (a) => a,
  'sqrt': Math.sqrt,
  'unknown': () => false,
};

/** @param {(number | null)[]} ranges @param {number} value @returns {boolean} */
function isInRanges(ranges, value) {
  return ranges.some((first, at) =>
    at % 2 === 0 && (first ?? -Infinity) <= value && value <= (ranges[at + 1] ?? Infinity));
}

/** @param {Test} test @param {number[]} inputs @returns {number} */
function evaluate(test, inputs) {
  const operands = test.of ?? [];
  switch (test.op) {
    case 'constant': return test.value ?? Infinity;
    case 'input': return inputs[test.input ?? 0];
    case 'in': return +isInRanges(test.ranges ?? [], inputs[test.input ?? 0]);
    case 'and': return +operands.every((operand) => evaluate(operand, inputs));
    case 'or': return +operands.some((operand) => evaluate(operand, inputs));
  }
  const [a, b, c] = operands.map((operand) => evaluate(operand, inputs));
  const result = +OPERATIONS[test.op](a, b, c);
  if (test.type !== 'int') return Math.fround(result);
  if (test.op === '*') return Math.imul(a, b);
  return (operands[0].type === 'float' ? Math.min(Math.max(result, -(2 ** 31)), 2 ** 31 - 1) : result) | 0;
}

/** @param {TreeNode} child of a `random` or a `nearest` @param {number[]} inputs @returns {number} */
function turnOf({ near, weight }, inputs) {
  if (!near) return -(weight ?? 0);
  let sum = 0;
  for (let at = 0; at < near.length; at += 3) sum += Math.abs(inputs[near[at]] - near[at + 1]) / near[at + 2];
  return sum / Math.max(near.length / 3, 1);
}

/**
 * @typedef {'success' | 'failure' | 'running'} Status
 * @typedef {{statuses: Map<TreeNode, Status>, leaf?: TreeNode}} Tick
 *     What came of each node that was entered, and the first action that did not fail.
 */

/**
 * @param {Tree} tree @param {number[]} inputs
 * @param {Set<number>} failing the actions that fail when they are run
 * @returns {Tick}
 */
function tickTree(tree, inputs, failing) {
  /** @type {Tick} */
  const result = { statuses: new Map() };
  let runs = 0;

  /** @param {Test | undefined} test */
  const holds = (test) => !test || Boolean(evaluate(test, inputs));

  /** @param {TreeNode} node @param {TreeNode[]} children @param {Status} goesOn @returns {Status} */
  function inOrder(node, children, goesOn) {
    for (const [place, child] of children.entries()) {
      const before = runs;
      const status = tick(child);
      if (status !== goesOn) return status;
      if (node.kind === 'sequence' && runs > before && place + 1 < children.length) return 'running';
    }
    return goesOn;
  }

  /** @param {TreeNode} node @param {number} action @returns {Status} */
  function run(node, action) {
    if (!holds(tree.agent.actions[action].test)) return 'failure';
    runs++;
    if (failing.has(action)) return 'failure';
    result.leaf ??= node;
    return 'running';
  }

  /** @param {TreeNode} node @returns {Status} */
  function decide(node) {
    const { children, number = 0 } = node;
    if (node.action !== undefined) return run(node, node.action);
    if (!holds(node.test)) return 'failure';
    switch (node.kind) {
      case 'check': return 'success';
      case 'sequence': case 'reactive sequence': return inOrder(node, children, 'success');
      case 'random': case 'nearest':
        return inOrder(node, [...children].sort((a, b) => turnOf(a, inputs) - turnOf(b, inputs)), 'failure');
      case 'parallel': {
        const statuses = children.map(tick);
        if (statuses.filter((status) => status === 'success').length >= number) return 'success';
        return statuses.filter((status) => status !== 'failure').length < number ? 'failure' : 'running';
      }
      case 'invert': case 'succeed': {
        const status = tick(children[0]);
        if (status === 'success' && node.kind === 'invert') return 'failure';
        return status === 'failure' ? 'success' : status;
      }
      case 'repeat': case 'retry': {
        const counted = node.kind === 'repeat' ? 'success' : 'failure';
        const status = number < 1 ? counted : tick(children[0]);
        return status === counted && number > 1 ? 'running' : status;
      }
      case 'timeout': return number < 1 ? 'failure' : tick(children[0]);
      default: return inOrder(node, children, 'failure');
    }
  }

  /** @param {TreeNode} node @returns {Status} */
  function tick(node) {
    const status = decide(node);
    result.statuses.set(node, status);
    return status;
  }

  tick(tree.nodes[0]);
  return result;
}

/** @param {Agent} agent @param {number[]} inputs @returns {boolean} */
function isRuledOut(agent, inputs) {
  return agent.nevers.some((never) => evaluate(never, inputs));
}
