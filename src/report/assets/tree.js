// A tree as a picture. It grows to the right, and children read downward in their order. One that
// would grow too wide is indented like source. A branch is as thick as its share of the actions run.

const ROW = 34;
const GAP = 26;
const LETTER = 7.25;
const OPEN_ROWS = 36;
const CHILDREN_AT_ONCE = 12;
const WIDEST = 760;

/**
 * Opens the tree from the root down, until it would fill a screen.
 * @param {Tree} tree
 */
function foldTree(tree) {
  const isSmall = tree.nodes.filter((node) => node.children.length === 0).length <= OPEN_ROWS;
  const queue = [tree.nodes[0]];
  let rows = 1;
  for (const node of tree.nodes) {
    node.shown = isSmall ? OPEN_ROWS : CHILDREN_AT_ONCE;
    node.isOpen = node.children.length < 2;
  }
  for (const node of queue) {
    const shown = node.children.slice(0, node.shown);
    const added = Math.max(shown.length - 1, 0);
    if (rows + added > OPEN_ROWS && added > 0) continue;
    node.isOpen = true;
    rows += added;
    queue.push(...shown);
  }
}

/** @param {TreeNode | undefined} node */
function reveal(node) {
  for (; node?.above; node = node.above) node.above.isOpen = true;
}

/** @param {TreeNode} node @returns {number} */
function countLeaves(node) {
  return node.children.reduce((sum, child) => sum + countLeaves(child), node.children.length === 0 ? 1 : 0);
}

/** @param {Tree} tree @param {TreeNode} node @returns {string} */
function nodeTitle(tree, node) {
  const title = node.action === undefined ? node.title ?? '' : tree.agent.actions[node.action].name;
  const lead = node.nearText ?? (node.weight === undefined ? '' : `${shortNumber(node.weight)}:`);
  return lead ? `${lead} ${title}` : title;
}

/** @param {TreeNode} node @returns {string} empty if its share is not known */
function percentText({ share }) {
  if (Number.isNaN(share)) return '';
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

/** @param {TreeView} view @param {TreeNode} node @returns {string} what stands at the end of its row */
function nodeRemark(view, node) {
  const { tree, inputs } = view;
  const action = node.action === undefined ? undefined : tree.agent.actions[node.action];
  const isBarred = action?.test && nodeState(view, node) === 'failed' && !evaluate(action.test, inputs);
  return [
    percentText(node),
    node.children.length > 0 && `${countLeaves(node).toLocaleString('en')} leaves`,
    isBarred ? `requires ${action.requires}` : (action ?? node).doc?.replaceAll('\n', ' '),
  ].filter(Boolean).join(' · ');
}

/** @typedef {{tree: Tree, inputs: number[], tick: Tick, press: (node: TreeNode) => void,
 *     redraw: () => void}} TreeView */

/** @param {TreeView} view @param {TreeNode} node @returns {string} */
function nodeState({ tick }, node) {
  const status = tick.statuses.get(node);
  if (status !== 'failure') return status ? 'taken' : 'skipped';
  // Only the node at which a failure starts is marked, so that the mark shows its cause.
  return node.children.some((child) => tick.statuses.has(child)) ? 'tried' : 'failed';
}

/**
 * @param {TreeView} view @param {TreeNode} node @param {number} x @param {number} y
 * @returns {{shape: SVGElement, width: number}}
 */
function drawNode(view, node, x, y) {
  const action = node.action === undefined ? undefined : view.tree.agent.actions[node.action];
  const title = nodeTitle(view.tree, node);
  const label = clip(title, 64) + (node.isOpen ? '' : ' ▸');
  const inset = action ? 24 : 9;
  const width = label.length * LETTER + inset + 9;
  const kind = action ? 'action' : node.test ? 'test' : '';
  const tip = [title, action?.requires && `requires ${action.requires}`, (action ?? node).doc];
  const isPressable = action || node.children.length > 1;
  const shape = svg('g',
    { class: `node ${kind} ${nodeState(view, node)}`, transform: `translate(${x} ${y})`,
      ...(isPressable ? pressable(() => view.press(node)) : {}) },
    svg('title', {}, tip.filter(Boolean).join('\n')),
    svg('rect', { y: -12, width, height: 24, rx: action ? 12 : 5 }),
    action && svg('circle', { cx: 13, r: 5, fill: colorOf(node.action ?? 0) }),
    svg('text', { x: inset, y: 4 }, label));
  return { shape, width };
}

/**
 * @param {TreeView} view @param {TreeNode} child
 * @param {number} x where the child starts @param {number} from @param {number} to
 * @param {boolean} hangs from below its parent's row, and does not leave by its end
 */
function drawBranch(view, child, x, from, to, hangs) {
  const start = hangs ? `M ${x - 15} ${from + 12}` : `M ${x - GAP} ${from} ${from === to ? '' : 'q 11 0 11 11'}`;
  return svg('path', {
    'class': `branch ${nodeState(view, child)}`,
    'd': `${start} ${from === to ? '' : `V ${to - 11} q 0 11 11 11`} H ${x}`,
    'stroke-width': 1.25 + 7 * (child.share || 0),
  });
}

/** @param {Tree} tree @param {TreeNode} node @returns {number} about how wide it is with all below it */
function spread(tree, node) {
  const below = node.children.reduce((most, child) => Math.max(most, spread(tree, child)), 0);
  return nodeTitle(tree, node).length * LETTER + 2 * GAP + below;
}

/** @param {TreeView} view @returns {SVGElement} */
function drawTree(view) {
  const [branches, litBranches, nodes] = [svg('g'), svg('g'), svg('g')];
  let rows = 0;
  let right = 0;
  const indents = spread(view.tree, view.tree.nodes[0]) > WIDEST;

  /** @param {string} text @param {number} x @param {Attributes} attributes */
  function endRow(text, x, attributes) {
    const shown = clip(text, Math.max(Math.floor((WIDEST + 120 - x) / 6.6), 32));
    nodes.append(svg('text', { class: 'hint', x, y: rows++ * ROW + ROW / 2 + 4, ...attributes }, shown));
    right = Math.max(right, x + shown.length * 6.6);
  }

  /** @param {TreeNode} node @param {number} x @param {number} margin where its row starts */
  function place(node, x, margin) {
    const y = rows * ROW + ROW / 2;
    const { shape, width } = drawNode(view, node, x, y);
    nodes.append(shape);
    if (!node.isOpen || node.children.length === 0) return endRow(nodeRemark(view, node), x + width + 9, {});
    const shown = node.children.filter((child, rank) => rank < node.shown || nodeState(view, child) === 'taken');
    const hangs = indents && node.children.length > 1;
    const next = hangs ? margin + GAP + 4 : x + width + GAP;
    if (hangs) endRow(percentText(node), x + width + 9, {});
    for (const child of shown) {
      const layer = nodeState(view, child) === 'taken' ? litBranches : branches;
      layer.append(drawBranch(view, child, next, y, rows * ROW + ROW / 2, hangs));
      place(child, next, hangs ? next : margin);
    }
    if (shown.length === node.children.length) return;
    endRow(`▾ ${node.children.length - shown.length} more`, next, pressable(() => {
      node.shown *= 4;
      view.redraw();
    }));
  }

  place(view.tree.nodes[0], 2, 2);
  return svg('svg', { width: right + 4, height: rows * ROW }, branches, litBranches, nodes);
}
