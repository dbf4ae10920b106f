// A tree as a picture. It grows to the right, and children read downward in their order. A branch is
// as thick as its share of the actions run.

const ROW = 34;
const GAP = 26;
const LETTER = 7.25;
const OPEN_ROWS = 36;
const CHILDREN_AT_ONCE = 12;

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

/** @param {TreeView} view @param {TreeNode} node @returns {string} what stands at the end of its row */
function nodeRemark(view, node) {
  const { tree, inputs } = view;
  const action = node.action === undefined ? undefined : tree.agent.actions[node.action];
  const isBarred = action?.test && nodeState(view, node) === 'failed' && !evaluate(action.test, inputs);
  const percent = node.share > 0 && node.share < 0.005 ? '<1' : Math.round(100 * node.share);
  return [
    !Number.isNaN(node.share) && `${percent}%`,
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
 * @param {number} x where the parent ends @param {number} from @param {number} to
 */
function drawBranch(view, child, x, from, to) {
  const middle = x + GAP / 2 - 2;
  const turn = from === to ? '' : `q ${middle - x} 0 ${middle - x} 11 V ${to - 11} q 0 11 11 11`;
  return svg('path', {
    'class': `branch ${nodeState(view, child)}`,
    'd': `M ${x} ${from} ${turn} H ${x + GAP}`,
    'stroke-width': 1.25 + 7 * (child.share || 0),
  });
}

/** @param {TreeView} view @returns {SVGElement} */
function drawTree(view) {
  const [branches, litBranches, nodes] = [svg('g'), svg('g'), svg('g')];
  let rows = 0;
  let right = 0;

  /** @param {string} text @param {number} x @param {Attributes} attributes */
  function endRow(text, x, attributes) {
    const shown = clip(text, 70);
    nodes.append(svg('text', { class: 'hint', x, y: rows++ * ROW + ROW / 2 + 4, ...attributes }, shown));
    right = Math.max(right, x + shown.length * 6.6);
  }

  /** @param {TreeNode} node @param {number} x */
  function place(node, x) {
    const y = rows * ROW + ROW / 2;
    const { shape, width } = drawNode(view, node, x, y);
    nodes.append(shape);
    if (!node.isOpen || node.children.length === 0) return endRow(nodeRemark(view, node), x + width + 9, {});
    const shown = node.children.filter((child, rank) => rank < node.shown || nodeState(view, child) === 'taken');
    for (const child of shown) {
      const layer = nodeState(view, child) === 'taken' ? litBranches : branches;
      layer.append(drawBranch(view, child, x + width, y, rows * ROW + ROW / 2));
      place(child, x + width + GAP);
    }
    if (shown.length === node.children.length) return;
    endRow(`▾ ${node.children.length - shown.length} more`, x + width + GAP, pressable(() => {
      node.shown *= 4;
      view.redraw();
    }));
  }

  place(view.tree.nodes[0], 2);
  return svg('svg', { width: right + 4, height: rows * ROW }, branches, litBranches, nodes);
}
