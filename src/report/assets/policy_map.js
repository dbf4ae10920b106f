// What the tree, or its table, does over two observations while the others stay as they are set.

const MAP_STEPS = 64;

/**
 * The steps along an axis: wherever the tree or the table starts a bucket.
 * @param {Tree} tree @param {number} number of the observation @returns {Bucket[]}
 */
function axisSteps(tree, number) {
  const own = tree.agent.observations[number].buckets;
  const extra = (tree.table?.agent.observations[number].buckets ?? [])
    .filter((bucket) => !own.some((other) => other.first === bucket.first));
  // Many names for the parts of one number say less than the numbers do.
  const isNumber = ['int', 'float'].includes(tree.agent.observations[number].type);
  let steps = isNumber && own.length > 5 ? own.map((bucket) => ({ ...bucket, name: undefined })) : own;
  if (extra.length > 0) {
    const all = [...own, ...extra];
    const lowest = Math.min(...(tree.table?.agent.observations[number].buckets ?? []).map((b) => b.sample), own[0].sample);
    steps = all.map(({ first }) => ({ first, number: 0, sample: first ?? lowest }));
    steps.sort((a, b) => (a.first ?? -Infinity) - (b.first ?? -Infinity));
  }
  const stride = Math.ceil(steps.length / MAP_STEPS);
  return steps.filter((_, place) => place % stride === 0);
}

/** @param {Bucket[]} steps @param {number} place @returns {string} */
function stepLabel(steps, place) {
  const { name, first } = steps[place];
  if (name) return clip(name, 14);
  const isOpen = first === null || first <= -(2 ** 31);
  return isOpen ? `< ${shortNumber(steps[place + 1]?.first ?? 0)}` : shortNumber(first);
}

/** @param {Tree} tree @returns {number[]} by observation: how many tests read it */
function countReads(tree) {
  const reads = tree.agent.observations.map(() => 0);
  /** @param {Test | undefined} test */
  function count(test) {
    if (test?.input !== undefined) reads[test.input]++;
    test?.of?.forEach(count);
  }
  for (const { test, action = -1, near = [] } of tree.nodes) {
    count(test ?? tree.agent.actions[action]?.test);
    for (let at = 0; at < near.length; at += 3) reads[near[at]]++;
  }
  return reads;
}

/** @param {Tree} tree @returns {number[]} the observations that can be an axis, the most telling first */
function mapAxes(tree) {
  const reads = countReads(tree);
  const merits = reads.map((times, number) => Math.sqrt(times) * Math.min(axisSteps(tree, number).length - 1, 4));
  return [...reads.keys()].filter((number) => axisSteps(tree, number).length > 1).sort((a, b) => merits[b] - merits[a]);
}

/**
 * @typedef {{tree: Tree, inputs: number[], failing: Set<number>, axes: number[], showsTable: boolean,
 *     best?: Map<number, number>, choose: (inputs: number[]) => void}} MapView
 */

/** @param {Observation} observation @param {number} value @returns {string} */
function valueText(observation, value) {
  return listedBucket(observation, value).name ?? shortNumber(value);
}

/**
 * @param {MapView} view @param {number[]} inputs @param {Record<string, number>} box
 * @param {Set<number>} seen gathers the actions for the legend @returns {Child[]}
 */
function drawCell(view, inputs, box, seen) {
  const { tree, best } = view;
  const click = () => view.choose(inputs);
  if (isRuledOut(tree.agent, inputs)) {
    return [svg('rect', { ...box, class: 'cell impossible', click }, svg('title', {}, 'ruled out by `never`'))];
  }
  const treeAction = tickTree(tree, inputs, view.failing).leaf?.action;
  const tableAction = tree.table && best?.get(tableState(tree.table, inputs));
  const action = view.showsTable ? tableAction : treeAction;
  const isUnmet = best && tableAction === undefined;
  if (action !== undefined) seen.add(action);
  const tip = [
    view.axes.map((axis) => `${tree.agent.observations[axis].name} ${valueText(tree.agent.observations[axis], inputs[axis])}`)
      .join(', '),
    `tree: ${treeAction === undefined ? 'no action' : tree.agent.actions[treeAction].name}`,
    best && `table: ${tableAction === undefined ? 'never met' : tree.agent.actions[tableAction].name}`,
  ];
  const { x, y, width, height } = box;
  const name = action === undefined ? '' : tree.agent.actions[action].name;
  const hasRoom = height >= 24 && width >= Math.max(name.length * LETTER + 6, 64);
  return [
    svg('rect', { ...box, class: 'cell', fill: action === undefined ? 'var(--branch)' : colorOf(action), click },
      svg('title', {}, tip.filter(Boolean).join('\n'))),
    isUnmet && svg('rect', { ...box, class: 'overlay', fill: 'url(#unmet)' }),
    hasRoom && svg('text', { 'class': 'caption overlay', 'x': x + width / 2, 'y': y + height / 2 + 4, 'text-anchor': 'middle' }, name),
    best && !isUnmet && tableAction !== treeAction && svg('circle', {
      class: 'differs overlay', cx: x + (hasRoom ? width - 8 : width / 2), cy: y + (hasRoom ? 8 : height / 2),
      r: Math.min(4, width / 5, height / 5),
    }),
  ];
}

/** @param {MapView} view @param {Set<number>} seen @returns {HTMLElement} */
function drawLegend({ tree, best }, seen) {
  /** @param {string} kind @param {string} text */
  const entry = (kind, text) => html('span', { class: 'hint' }, html('span', { class: `swatch ${kind}` }), text);
  return html('div', { class: 'row' },
    ...[...seen].sort((a, b) => a - b).map((action) =>
      html('span', { class: 'name' }, swatch(colorOf(action)), tree.agent.actions[action].name)),
    tree.agent.nevers.length > 0 && entry('impossible', 'cannot occur'),
    best && entry('unmet', 'never met in training'),
    best && entry('differs', 'tree and table differ'));
}

/** @param {MapView} view @returns {Child[]} */
function drawPolicyMap(view) {
  const [across, up] = view.axes;
  const columns = axisSteps(view.tree, across);
  const rows = up === undefined ? [columns[0]] : axisSteps(view.tree, up);
  const [left, bottom] = [96, 24];
  const width = Math.min(110, 760 / columns.length);
  const height = Math.min(48, 380 / rows.length);
  const hatch = svg('pattern',
    { id: 'unmet', width: 6, height: 6, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' },
    svg('line', { class: 'hatch', x1: 3, x2: 3, y2: 6 }));
  const [fullWidth, fullHeight] = [left + width * columns.length + 16, height * rows.length + bottom + 2];
  /** @param {number} column @param {number} row */
  const box = (column, row) => ({ x: left + column * width, y: 2 + (rows.length - 1 - row) * height, width, height });
  /** @type {Set<number>} */
  const seen = new Set();
  const cells = rows.flatMap((step, row) => columns.flatMap(({ sample }, column) => {
    const inputs = view.inputs.map((value, number) => (number === across ? sample : number === up ? step.sample : value));
    return drawCell(view, inputs, box(column, row), seen);
  }));
  const widest = Math.max(...columns.map((_, column) => stepLabel(columns, column).length)) * 7 + 8;
  const labels = [
    ...columns.map((_, column) => column % Math.ceil(widest / width) === 0 && svg('text',
      { 'class': 'hint', 'x': box(column, 0).x + width / 2, 'y': fullHeight - 7, 'text-anchor': 'middle' },
      stepLabel(columns, column))),
    ...rows.map((_, row) => up !== undefined && row % Math.ceil(16 / height) === 0 && svg('text',
      { 'class': 'hint', 'x': left - 8, 'y': box(0, row).y + height / 2 + 4, 'text-anchor': 'end' },
      stepLabel(rows, row))),
  ];
  /** @param {Bucket[]} steps @param {number} value */
  const placeOf = (steps, value) => Math.max(steps.filter((step) => (step.first ?? -Infinity) <= value).length - 1, 0);
  const here = box(placeOf(columns, view.inputs[across]), up === undefined ? 0 : placeOf(rows, view.inputs[up]));
  const picture = svg('svg', { class: 'fit', viewBox: `0 0 ${fullWidth} ${fullHeight}`, style: `max-width: ${fullWidth}px` },
    hatch, ...cells, ...labels, svg('rect', { ...here, class: 'here overlay' }));
  return [picture, drawLegend(view, seen)];
}
