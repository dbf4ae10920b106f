// The card in which a designer sets the observations, and sees the path and the policy map follow.

/** @param {Observation} observation @param {number} value @returns {number} as a game would pass it */
function sanitize({ type, least = -(2 ** 31), most = 2 ** 31 - 1 }, value) {
  return type === 'float' ? Math.fround(value) : Math.min(Math.max(Math.round(value), least), most);
}

/** @param {Observation} observation @returns {number[]} the ends of its slider */
function sliderRange({ low, high, buckets }) {
  if (low !== undefined && high !== undefined) return [low, high];
  const edges = buckets.slice(1).map((bucket) => bucket.first ?? 0);
  const [first = 0, last = 0] = [edges[0], edges[edges.length - 1]];
  const room = (last - first) / 2 || Math.abs(first) || 10;
  return [first - room, last + room];
}

/**
 * @param {Observation} observation @param {(value: number) => void} set
 * @returns {{element: HTMLElement, show: (value: number) => void}}
 */
function makeControl(observation, set) {
  const { name, type, doc } = observation;
  const isNumber = type === 'int' || type === 'float';
  const named = observation.buckets.filter((bucket) => bucket.name);
  const buttons = (named.length > (isNumber ? 5 : 8) ? [] : named).map((bucket) =>
    ({ bucket, button: toggle(bucket.name ?? '', false, () => set(bucket.sample)) }));
  /** @param {Event} event */
  function input(event) {
    const value = /** @type {HTMLInputElement} */ (event.target).valueAsNumber;
    if (Number.isFinite(value)) set(sanitize(observation, value));
  }
  const [min, max] = sliderRange(observation).map((end) => (type === 'int' ? Math.round(end) : end));
  const step = type === 'int' ? 1 : 'any';
  const field = html('input', { 'type': 'number', step, input, 'aria-label': name });
  const slider = html('input', { 'type': 'range', min, max, step, input, 'aria-label': name });
  const menu = html('select', { 'aria-label': name, 'change': () => set(named[menu.selectedIndex].sample) },
    ...named.map((bucket) => html('option', {}, bucket.name)));
  const element = html('div', { class: 'control' },
    html('div', { class: 'row' }, html('b', { class: 'name' }, name), isNumber && field),
    doc && html('p', { class: 'doc' }, doc),
    isNumber ? slider : buttons.length === 0 && menu,
    buttons.length > 0 && html('div', { class: 'row tight' }, ...buttons.map(({ button }) => button)));
  /** @param {number} value */
  function show(value) {
    if (document.activeElement !== field) field.value = String(type === 'float' ? +value.toPrecision(4) : value);
    slider.value = String(value);
    const own = listedBucket(observation, value);
    menu.selectedIndex = named.indexOf(own);
    for (const { bucket, button } of buttons) button.setAttribute('aria-pressed', String(bucket === own));
  }
  return { element, show };
}

/** @param {MapView} view @param {Tick} tick @returns {Child[]} */
function verdict({ tree, inputs, failing }, { leaf }) {
  const { actions } = tree.agent;
  const isBlind = tree.nodes.some((node) => JSON.stringify(node.test)?.includes('"unknown"'));
  return [
    leaf ? 'It picks ' : 'It picks no action',
    leaf && html('b', { class: 'name', id: 'picked' }, actions[leaf.action ?? 0].name),
    failing.size > 0 && ` if these fail: ${[...failing].map((action) => actions[action].name).join(', ')}`,
    '. ',
    isRuledOut(tree.agent, inputs) && html('span', { class: 'bad' }, 'The spec says that this never occurs. '),
    isBlind && html('span', { class: 'hint' }, 'Tests that read more than observations count as false here.'),
  ];
}

/** @param {MapView} view @param {() => void} redraw @returns {Child[]} */
function mapSettings(view, redraw) {
  const all = mapAxes(view.tree);
  const selects = view.axes.map((current, axis) => html('label', { class: 'hint' }, axis === 0 ? 'across ' : 'up ',
    html('select', {
      change(event) {
        const chosen = Number(/** @type {HTMLSelectElement} */ (event.target).value);
        view.axes = view.axes.map((other, place) => (place === axis ? chosen : other === chosen ? current : other));
        redraw();
      },
    }, ...[...all].sort((a, b) => a - b).map((number) =>
      html('option', { value: number, ...(number === current ? { selected: '' } : {}) },
        view.tree.agent.observations[number].name)))));
  const sources = [false, true].map((isTable) => toggle(isTable ? 'table' : 'tree', view.showsTable === isTable, () => {
    view.showsTable = isTable;
    redraw();
  }));
  return [html('h3', {}, 'Policy map'), ...selects, view.best && html('div', { class: 'row tight' }, ...sources)];
}

/** @param {Tree} tree @param {number[]} inputs @param {Set<number>} failing @returns {HTMLElement} */
function exploreTree(tree, inputs, failing) {
  const [said, picture] = [html('p', { 'aria-live': 'polite' }), html('div', { class: 'scroll' })];
  const [settings, map] = [html('div', { class: 'row' }), html('div', { class: 'stack', id: 'map' })];
  /** @type {MapView} */
  const view = { tree, inputs, failing, axes: mapAxes(tree).slice(0, 2), showsTable: false, choose,
    best: tree.table && tableActions(tree.table) };
  const controls = tree.agent.observations.map((observation, number) =>
    makeControl(observation, (value) => choose(view.inputs.map((old, other) => (other === number ? value : old)))));

  /** @param {TreeNode} node */
  function press(node) {
    if (node.action === undefined) node.isOpen = !node.isOpen;
    else if (!failing.delete(node.action)) failing.add(node.action);
    if (node.action === undefined) redraw();
    else choose(view.inputs);
  }

  function redraw() {
    const tick = tickTree(tree, view.inputs, failing);
    fill(said, verdict(view, tick));
    fill(picture, [drawTree({ tree, inputs: view.inputs, tick, press, redraw })]);
    if (view.axes.length === 0) return;
    fill(settings, mapSettings(view, redraw));
    fill(map, drawPolicyMap(view));
  }

  /** @param {number[]} chosen */
  function choose(chosen) {
    view.inputs = chosen;
    controls.forEach((control, number) => control.show(chosen[number]));
    reveal(tickTree(tree, chosen, failing).leaf);
    redraw();
    const lit = picture.querySelector('.action.taken')?.getBoundingClientRect();
    const frame = picture.getBoundingClientRect();
    if (lit && (lit.top < frame.top || lit.bottom > frame.bottom)) picture.scrollTop += lit.top - frame.top - frame.height / 2;
  }

  choose(inputs);
  const reads = countReads(tree);
  const [read, unread] = [true, false].map((isRead) =>
    controls.filter((_, number) => reads[number] > 0 === isRead).map((control) => control.element));
  const doc = [tree.agent.doc, tree.doc].filter(Boolean).join('\n');
  return html('div', { class: 'split' },
    html('div', { class: 'stack' }, ...read, unread.length > 0 &&
      html('details', {}, html('summary', { class: 'hint' }, `${unread.length} more that this tree does not read`),
        html('div', { class: 'stack' }, ...unread))),
    html('div', { class: 'stack' }, doc && html('p', { class: 'doc' }, doc), said, picture, settings, map));
}

/** @typedef {(tree: number, inputs?: number[], failing?: Set<number>) => void} OpenTree */

/** @param {Facts} report @returns {{element: HTMLElement, open: OpenTree}} */
function makeExplorer({ trees, replay }) {
  const [tabs, body] = [html('div', { class: 'row tight' }), html('div')];
  /** @type {OpenTree} */
  function open(chosen, inputs, failing) {
    const { agent } = trees[chosen];
    const usual = inputs ? undefined : usualTurn(replay, chosen);
    const start = inputs ?? usual?.inputs ?? usualInputs(trees[chosen]);
    const fitted = agent.observations.map((observation, number) => sanitize(observation, start[number] ?? 0));
    fill(tabs, trees.map((tree, number) => toggle(
      `${treeLabel(tree)} · size ${tree.size}${tree.origin && ` · ${tree.origin}`}`,
      number === chosen, () => open(number))));
    fill(body, [exploreTree(trees[chosen], fitted, failing ?? usual?.failing ?? new Set())]);
  }
  open(trees.reduce((best, tree, number) => (!tree.origin && tree.size > trees[best].size ? number : best), 0));
  const hint = 'Set the observations to light up the path; what fails is dashed. Click an action to make it ' +
    'fail, or a branch to fold it.' + (Number.isNaN(trees[0].nodes[0].share) ? '' : ' Thick branches are taken most.');
  return { element: card('tree', 'The tree', hint, tabs, body), open };
}
