// One recorded episode: a scrubber, the map, and each agent's state, action and branch.

const STATUS_WORDS = ['', 'failed', 'running'];
const SEATS_SHOWN = 24;
const TRAIL = 40;
const LANES = 6;

/** @param {Replay} replay @returns {FieldValue[][]} every field's value in every frame */
function unpackFrames({ frames }) {
  /** @type {FieldValue[]} */
  let values = [];
  return frames.map(([changes]) => {
    values = [...values];
    for (let at = 0; at < changes.length; at += 2) values[Number(changes[at])] = changes[at + 1];
    return values;
  });
}

/** @param {Field} field @param {FieldValue} value @returns {string} */
function fieldText({ type, members, agent }, value) {
  if (Array.isArray(value)) return `(${value.join(', ')})`;
  if (type === 'bool') return String(value === 1);
  if (type === 'agent') return value < 0 ? 'nobody' : `${agent}[${value}]`;
  return members?.[value] ?? (type === 'float' && value !== null ? shortNumber(value) : String(value));
}

/** @param {Replay} replay @param {number} seat @param {FieldValue[]} now @param {FieldValue[]} before */
function drawFields({ fields }, seat, now, before) {
  return html('div', { class: 'fields' }, ...fields.map((field, number) =>
    field.seat === seat && field.type !== 'grid' && html('span', {}, `${field.name} `,
      html('b', { class: String(now[number]) === String(before[number]) ? '' : 'changed' }, fieldText(field, now[number])))));
}

/** @param {Tree} tree @param {number} leaf @returns {string} the labels and guards above it */
function branchText(tree, leaf) {
  const parts = [];
  for (let node = tree.nodes.filter((each) => each.action !== undefined)[leaf]?.above; node; node = node.above) {
    if (node.test || node.kind === 'subtree' || node.title?.includes('"')) parts.unshift(node.title);
  }
  return parts.join(' › ');
}

/** @param {number[][]} moves @returns {Set<number>} */
function failedActions(moves) {
  return new Set(moves.filter((move) => STATUS_WORDS[move[3]] === 'failed').map((move) => move[1]));
}

/**
 * A turn in which the tree took the branch that it takes most.
 * @param {Replay | undefined} replay @param {number} tree
 * @returns {{inputs: number[], failing: Set<number>} | undefined}
 */
function usualTurn(replay, tree) {
  const seat = replay?.seats.findIndex((each) => each.tree === tree);
  /** @type {number[][][][]} by leaf: the moves of each turn that ended there */
  const turns = [];
  for (const [, ...moves] of replay?.frames ?? []) {
    const own = moves.filter((move) => move[0] === seat && move[2] >= 0);
    if (own.length > 0) (turns[own[own.length - 1][2]] ??= []).push(own);
  }
  const most = turns.reduce((best, list) => (list.length > best.length ? list : best), []);
  const moves = most[most.length >> 1];
  return moves && { inputs: moves[0].slice(5), failing: failedActions(moves) };
}

/**
 * @param {Facts} report @param {Seat} seat @param {string[]} actions
 * @param {number[][]} moves the seat's, in one tick @param {OpenTree} openTree @returns {Child[]}
 */
function drawMoves({ trees }, { tree }, actions, moves, openTree) {
  return moves.map(([, action, leaf, status, reward, ...inputs], place) => {
    if (action < 0) return html('div', { class: 'hint' }, 'passes');
    const remarks = [STATUS_WORDS[status], reward !== 0 && `reward ${shortNumber(reward)}`,
      tree !== undefined && branchText(trees[tree], leaf)];
    const failing = failedActions(moves.slice(0, place));
    return html('div', { class: 'row' },
      html('span', { class: 'name' }, swatch(colorOf(action)), html('b', {}, actions[action])),
      html('span', { class: 'hint' }, remarks.filter(Boolean).join(' · ')),
      tree !== undefined && html('button', { click: () => openTree(tree, inputs, failing) }, 'why?'));
  });
}

/** @param {GridMap} map @param {string} color @returns {HTMLCanvasElement} a pixel for each cell */
function paintWalls({ width, height, bits }, color) {
  const canvas = html('canvas', { width: Math.max(width, 1), height: Math.max(height, 1) });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const bytes = atob(bits);
  pen.fillStyle = color;
  for (let cell = 0; cell < width * height; cell++) {
    if ((bytes.charCodeAt(cell >> 3) >> (cell & 7)) & 1) pen.fillRect(cell % width, Math.floor(cell / width), 1, 1);
  }
  return canvas;
}

/** @param {Replay} replay @param {FieldValue[][]} states @returns {number[]} the size of a world with no map */
function cellExtent({ landmarks }, states) {
  const cells = states.flatMap((values) => values.filter((value) => Array.isArray(value)));
  if (cells.length > 0) cells.push(...landmarks.map(({ x, y }) => [x, y]));
  return [0, 1].map((axis) => cells.reduce((most, cell) => Math.max(most, cell[axis] + 1), 0));
}

/**
 * @param {CanvasRenderingContext2D} pen whose unit is a cell @param {Replay} replay
 * @param {FieldValue[][]} states up to the one to draw @param {number} radius of an agent
 * @param {CSSStyleDeclaration} style
 */
function paintPieces(pen, { landmarks, fields, seats }, states, radius, style) {
  /** @param {FieldValue} cell @returns {[number, number]} */
  const center = (cell) => (Array.isArray(cell) ? [cell[0] + 0.5, cell[1] + 0.5] : [0, 0]);
  /** @param {FieldValue} cell @param {number} size */
  function disc(cell, size) {
    pen.beginPath();
    pen.arc(...center(cell), size, 0, 2 * Math.PI);
    pen.fill();
  }
  const now = states[states.length - 1];
  pen.lineWidth = radius / 4;
  pen.lineJoin = 'round';
  pen.strokeStyle = style.getPropertyValue('--ink');
  for (const { x, y } of landmarks) pen.strokeRect(x + 0.5 - radius, y + 0.5 - radius, 2 * radius, 2 * radius);
  pen.fillStyle = PALETTE[2];
  fields.forEach(({ type, seat }, number) => {
    if (type === 'cell' && seats[seat]?.position !== number) disc(now[number], radius / 2);
  });
  pen.font = `bold ${1.2 * radius}px sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  seats.forEach(({ position, team }, number) => {
    if (position < 0) return;
    pen.fillStyle = pen.strokeStyle = colorOf(team);
    pen.beginPath();
    states.forEach((values, age) => {
      const [[x, y], [oldX, oldY]] = [center(values[position]), center(states[Math.max(age - 1, 0)][position])];
      // A leap, such as a respawn, leaves no trail.
      pen[Math.hypot(x - oldX, y - oldY) > 3 ? 'moveTo' : 'lineTo'](x, y);
    });
    pen.stroke();
    disc(now[position], radius);
    pen.fillStyle = '#10141a';
    pen.fillText(String(number), ...center(now[position]));
  });
}

/**
 * @param {Replay} replay @param {FieldValue[][]} states
 * @returns {{canvas: HTMLCanvasElement, paint: (frame: number) => void} | undefined} nothing if the game has no cells
 */
function makeBoard(replay, states) {
  const extent = cellExtent(replay, states);
  if (replay.maps.length === 0 && extent[0] === 0) return undefined;
  const canvas = html('canvas', { 'aria-label': 'The map' });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  let walls = { key: '', image: html('canvas') };
  /** @param {number} frame */
  function paint(frame) {
    const style = getComputedStyle(document.documentElement);
    const field = replay.fields.findIndex(({ type }, number) => type === 'grid' && Number(states[frame][number]) >= 0);
    const place = field < 0 ? replay.constantMap : Number(states[frame][field]);
    const map = replay.maps[place];
    const [width, height] = map ? [map.width, map.height] : extent;
    const scale = Math.min(56, 500 / Math.max(width, height, 1));
    [canvas.width, canvas.height] = [2 * scale * width, 2 * scale * height];
    canvas.style.width = `${scale * width}px`;
    pen.scale(2 * scale, 2 * scale);
    pen.imageSmoothingEnabled = scale < 1;
    const color = style.getPropertyValue(scale < 12 ? '--branch' : '--wall');
    if (map && walls.key !== place + color) walls = { key: place + color, image: paintWalls(map, color) };
    if (map) pen.drawImage(walls.image, 0, 0);
    const trail = states.slice(Math.max(frame - Math.min(TRAIL, Math.ceil(width / 3)), 0), frame + 1);
    paintPieces(pen, replay, trail, Math.max(0.38, 8 / scale), style);
  }
  return { canvas, paint };
}

/**
 * Each agent's actions as a band of color and, if there is no map to watch, each number as a line.
 * @param {Replay} replay @param {FieldValue[][]} states @param {boolean} hasLines
 * @param {(frame: number) => void} show @returns {{element: HTMLElement, cursors: SVGElement[]}}
 */
function makeTimeline({ seats, fields, frames }, states, hasLines, show) {
  /** @type {SVGElement[]} */
  const cursors = [];
  /** @param {string} name @param {Child[]} shapes @returns {Child[]} */
  function lane(name, shapes) {
    const cursor = svg('line', { class: 'here', y2: 1 });
    cursors.push(cursor);
    const picture = svg('svg', { viewBox: `0 0 ${frames.length} 1`, preserveAspectRatio: 'none', click(event) {
      const { left, width } = picture.getBoundingClientRect();
      show(Math.floor(((/** @type {MouseEvent} */ (event).clientX - left) / width) * frames.length));
    } }, ...shapes, cursor);
    return [html('span', { class: 'name hint' }, name), picture];
  }
  const bands = seats.slice(0, LANES).flatMap(({ name }, seat) => {
    /** @type {string[]} by action: the outline of its ticks */
    const outlines = [];
    frames.forEach(([, ...moves], tick) => {
      const action = moves.filter((move) => move[0] === seat).pop()?.[1] ?? -1;
      if (action >= 0) outlines[action] = `${outlines[action] ?? ''}M${tick} 0h1v1h-1z`;
    });
    return lane(name, outlines.map((d, action) => svg('path', { d, fill: colorOf(action) })));
  });
  const lines = fields.flatMap(({ name, type, seat }, number) => {
    const values = hasLines && (type === 'int' || type === 'float') ? states.map((state) => Number(state[number])) : [];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    if (!(low < high) || cursors.length >= 2 * LANES) return [];
    const points = values.map((value, tick) => `${tick + 0.5},${0.95 - (0.9 * (value - low)) / (high - low)}`);
    return lane(seats.length > 1 && seat >= 0 ? `${seats[seat].name}.${name}` : name,
      [svg('polyline', { class: 'curve', points: points.join(' ') })]);
  });
  return { element: html('div', { class: 'timeline' }, ...bands, ...lines), cursors };
}

/** @param {Facts} report @param {Replay} replay @param {OpenTree} openTree @returns {HTMLElement} */
function replayCard(report, replay, openTree) {
  const states = unpackFrames(replay);
  const last = states.length - 1;
  const board = makeBoard(replay, states);
  const timeline = makeTimeline(replay, states, !board, show);
  const [clock, panel] = [html('span'), html('div', { class: 'stack scroll' })];
  const slider = html('input',
    { 'type': 'range', 'max': last, 'value': 0, 'aria-label': 'Tick', 'input': () => show(slider.valueAsNumber) });
  const playButton = toggle('play', false, () => play(timer === 0));
  let timer = 0;

  /** @param {boolean} plays */
  function play(plays) {
    clearInterval(timer);
    if (plays && slider.valueAsNumber === last) show(0);
    timer = plays ? window.setInterval(() => show(slider.valueAsNumber + 1), last > 500 ? 50 : 250) : 0;
    playButton.setAttribute('aria-pressed', String(plays));
  }

  /** @param {number} wanted */
  function show(wanted) {
    const frame = Math.min(Math.max(wanted, 0), last);
    const [now, before] = [states[frame], states[Math.max(frame - 1, 0)]];
    const [, ...moves] = replay.frames[frame];
    slider.value = String(frame);
    clock.textContent = `tick ${frame} of ${last}`;
    if (frame === last) play(false);
    board?.paint(frame);
    for (const cursor of timeline.cursors) cursor.setAttribute('transform', `translate(${frame + 0.5})`);
    fill(panel, [
      ...replay.seats.slice(0, SEATS_SHOWN).map((seat, number) =>
        html('div', { class: 'seat', style: `border-color: ${colorOf(seat.team)}` },
          html('h3', {}, seat.position >= 0 && `${number} · `, seat.name),
          ...drawMoves(report, seat, replay.actions[seat.kind], moves.filter((move) => move[0] === number), openTree),
          drawFields(replay, number, now, before))),
      replay.fields.some((field) => field.seat < 0 && field.type !== 'grid') &&
        html('div', { class: 'seat' }, html('h3', {}, 'world'), drawFields(replay, -1, now, before)),
    ]);
  }

  /** @param {string} text @param {number} step */
  const stepper = (text, step) => html('button', { click: () => show(slider.valueAsNumber + step) }, text);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => show(slider.valueAsNumber));
  show(0);
  const hint = [
    replay.isWhole ? 'One episode:' : 'The start of one episode:',
    'the state before each tick, and what each agent then does.',
    board && 'Squares are constant cells, and green dots are other cells of the state.',
    (replay.omitsFields || replay.seats.length > SEATS_SHOWN) && 'The world is large, so only part of it is listed.',
  ];
  return card('replay', 'Replay', hint.filter(Boolean).join(' '),
    html('div', { class: 'scrubber' }, playButton, stepper('back', -1), stepper('next', 1), slider, clock),
    timeline.element,
    html('div', { class: 'stage' }, board?.canvas, panel));
}
