// The shapes of the data that src/report/page*.c writes. JSON has no infinity, so an open end of a
// range is null.

/**
 * @typedef {{op: string, type?: 'int' | 'float', value?: number, input?: number,
 *     ranges?: (number | null)[], of?: Test[]}} Test
 * @typedef {{name?: string, number: number, first: number | null, sample: number}} Bucket
 * @typedef {{name: string, doc?: string, type: string, low?: number, high?: number, least?: number,
 *     most?: number, count: number, stride: number, buckets: Bucket[]}} Observation
 *     `low` and `high` span a slider, and `least` and `most` bound the value.
 * @typedef {{name: string, doc?: string, test?: Test, requires?: string}} Action
 * @typedef {{name: string, doc?: string, observations: Observation[], actions: Action[],
 *     nevers: Test[]}} Agent
 * @typedef {{kind?: string, title?: string, doc?: string, action?: number, test?: Test,
 *     number?: number, weight?: number, near?: number[], nearText?: string, uses?: number,
 *     parent?: number, children: TreeNode[], above?: TreeNode, share: number, isOpen: boolean,
 *     shown: number}} TreeNode
 *     `near` is triples of observation, value and range. linkTree adds all from `children` on.
 * @typedef {{agent: Agent, rows: number[], busiest: number}} Table
 *     `rows` is pairs of the step from the state before, and the best action.
 * @typedef {{name: string, doc?: string, origin: string, size: number, agent: Agent,
 *     nodes: TreeNode[], table?: Table}} Tree
 * @typedef {{name: string, value: number, margin: number, detail: string}} Figure
 * @typedef {{size: number, value: number, margin: number, chosen: boolean, source: string}} Choice
 * @typedef {{title: string, xName: string, yName: string, isRate: boolean,
 *     points: {x: number, y: number}[]}} Curve
 * @typedef {{name: string, line?: number, amount: number, times: number}} Earner
 * @typedef {{name: string, type: string, seat: number, agent?: string, members?: string[]}} Field
 * @typedef {{name: string, team: number, kind: number, position: number, tree?: number}} Seat
 * @typedef {{width: number, height: number, bits: string}} GridMap
 * @typedef {number | number[]} FieldValue A cell is [x, y], and a grid its place in `maps`.
 * @typedef {[FieldValue[], ...number[][]]} Frame
 *     Pairs of a field and its new value; then moves: seat, action, leaf, status, reward, inputs.
 * @typedef {{fields: Field[], seats: Seat[], actions: string[][], frames: Frame[], maps: GridMap[],
 *     landmarks: {name: string, x: number, y: number}[], constantMap: number, isWhole: boolean,
 *     omitsFields: boolean}} Replay
 * @typedef {{title: string, subtitle: string, objective: string, isRate: boolean, figures: Figure[],
 *     notes: string[], trees: Tree[], options: Choice[], curve?: Curve, rewards: Earner[],
 *     earners: Earner[], replay?: Replay}} Facts
 */

/**
 * Joins the flat list of nodes into a tree, and works out each one's share of the actions run.
 * @param {Tree} tree
 */
function linkTree(tree) {
  const total = tree.nodes.reduce((sum, node) => sum + (node.uses ?? 0), 0);
  for (const node of tree.nodes) {
    node.children = [];
    node.share = total > 0 ? (node.uses ?? 0) / total : NaN;
    node.above = node.parent === undefined ? undefined : tree.nodes[node.parent];
    node.above?.children.push(node);
  }
  for (const node of [...tree.nodes].reverse()) {
    if (node.above) node.above.share += node.share;
  }
}

/** @param {Tree} tree @returns {string} */
function treeLabel(tree) {
  return `${tree.agent.name}: ${tree.name}`;
}

/** @param {Observation} observation @param {number} value @returns {Bucket} the last listed at or below it */
function listedBucket(observation, value) {
  const below = observation.buckets.filter((bucket) => (bucket.first ?? -Infinity) <= value);
  return below[below.length - 1] ?? observation.buckets[0];
}

/** @param {Observation} observation @param {number} value @returns {number} */
function bucketNumber(observation, value) {
  const { count, low, high, buckets } = observation;
  if (buckets.length === count || low === undefined || high === undefined) {
    return listedBucket(observation, value).number;
  }
  const place = count === high - low + 1 ? value - low : ((value - low) / (high - low)) * count;
  return Math.min(Math.max(Math.floor(place), 0), count - 1);
}

/** @param {Table} table @param {number[]} inputs @returns {number} */
function tableState(table, inputs) {
  return table.agent.observations.reduce(
    (state, observation, number) => state + observation.stride * bucketNumber(observation, inputs[number]), 0);
}

/** @param {Table} table @returns {Map<number, number>} the best action of each state that was met */
function tableActions(table) {
  const actions = new Map();
  for (let at = 0, state = 0; at < table.rows.length; at += 2) {
    actions.set((state += table.rows[at]), table.rows[at + 1]);
  }
  return actions;
}

/** @param {Tree} tree @returns {number[]} those of the commonest state, if that is known */
function usualInputs({ agent, table }) {
  return (table?.agent ?? agent).observations.map((observation) => {
    const number = table ? Math.floor(table.busiest / observation.stride) % observation.count : 0;
    return (observation.buckets.find((bucket) => bucket.number >= number) ?? observation.buckets[0]).sample;
  });
}
