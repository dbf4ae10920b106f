// Bars and line charts.

/** @typedef {{label: Child[], value: number, margin: number, text: Child[], color?: string}} Bar */

/** @param {Bar[]} bars @param {number} reach a value that the scale must hold @returns {HTMLElement} */
function drawBars(bars, reach) {
  const low = Math.min(0, ...bars.map((bar) => (reach > 0 ? bar.value : bar.value - bar.margin)));
  const high = reach || Math.max(0, ...bars.map((bar) => bar.value + bar.margin));
  /** @param {number} value */
  const percent = (value) => (100 * (Math.min(Math.max(value, low), high) - low)) / (high - low || 1);
  /** @param {string} kind @param {number} from @param {number} to @param {string} style */
  const span = (kind, from, to, style = '') => html('div',
    { class: kind, style: `left: ${percent(from)}%; width: ${percent(to) - percent(from)}%; ${style}` });
  return html('div', { class: 'bars' }, ...bars.flatMap(({ label, value, margin, text, color }) => [
    html('div', {}, ...label),
    html('div', { class: 'track' },
      span('bar', Math.min(value, 0), Math.max(value, 0), color && `background: ${color}`),
      span('zero', 0, 0),
      margin > 0 && span('whisker', value - margin, value + margin)),
    html('div', {}, ...text),
  ]));
}

/** @param {number} low @param {number} high @param {number} least step @returns {number[]} round values that span them */
function axisTicks(low, high, least) {
  const span = high - low || Math.abs(high) || 1;
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = Math.max(power * ([1, 2, 5].find((factor) => span / (power * factor) <= 6) ?? 10), least);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(Math.ceil(high / step - 1e-9) - first, 1) + 1;
  return Array.from({ length: count }, (_, place) => (first + place) * step);
}

/** @param {number} low @param {number} high @returns {number[]} those that span them */
function powersOfTen(low, high) {
  const first = Math.floor(Math.log10(low));
  return Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, place) => 10 ** (first + place));
}

/**
 * Draws the axes and the line through points that go from left to right, and gives the means to put
 * more on the chart.
 * @param {{x: number, y: number, margin?: number}[]} points @param {string} xName @param {boolean} isRate
 * @returns {{picture: SVGElement, x: (value: number) => number, y: (value: number) => number}}
 */
function drawChart(points, xName, isRate) {
  const [width, height, left, right, top, bottom] = [540, 250, 52, 20, 20, 42];
  const most = isRate ? 1 : Infinity;
  const least = isRate ? 0 : -Infinity;
  const [first, last] = [points[0].x, points[points.length - 1].x];
  const isLogarithmic = first > 0 && last / first >= 200;
  const xTicks = isLogarithmic ? powersOfTen(first, last) : axisTicks(0, last, 1);
  const stretch = isLogarithmic ? Math.log : Number;
  const yTicks = axisTicks(Math.max(Math.min(...points.map(({ y, margin = 0 }) => y - margin)), least),
    Math.min(Math.max(...points.map(({ y, margin = 0 }) => y + margin)), most), 0);
  /** @param {number[]} ticks @param {number} value */
  const share = (ticks, value) => Math.min(Math.max((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]), 0), 1);
  /** @param {number} value */
  const x = (value) => left + share(xTicks.map((tick) => stretch(tick)), stretch(value)) * (width - left - right);
  /** @param {number} value */
  const y = (value) => height - bottom - share(yTicks, value) * (height - top - bottom);
  /** @param {number} value */
  const compact = (value) => value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 5 });
  /** @param {number} across @param {number} down @param {string} anchor @param {string} text */
  const label = (across, down, anchor, text) =>
    svg('text', { 'class': 'hint', 'x': across, 'y': down, 'text-anchor': anchor }, text);
  const picture = svg('svg', { class: 'fit', viewBox: `0 0 ${width} ${height}`, style: 'max-width: 640px' },
    ...yTicks.flatMap((tick) => [
      svg('line', { class: 'rule', x1: left, x2: width - right, y1: y(tick), y2: y(tick) }),
      label(left - 8, y(tick) + 4, 'end', isRate ? `${compact(100 * tick)}%` : compact(tick)),
    ]),
    ...xTicks.map((tick) => label(x(tick), height - bottom + 18, 'middle', compact(tick))),
    label((left + width - right) / 2, height - 4, 'middle', xName),
    svg('polyline', { class: 'curve', points: points.map((point) => `${x(point.x)},${y(point.y)}`).join(' ') }));
  return { picture, x, y };
}

/** @param {Facts} report @returns {HTMLElement} */
function headlineCard({ figures, objective, isRate }) {
  const bars = figures.map(({ name, value, margin, detail }, place) => ({
    label: [html('span', { class: place === 0 ? 'lead' : '' }, name)],
    value,
    margin,
    color: place === 0 ? 'var(--accent)' : undefined,
    text: [html('span', { class: place === 0 ? 'lead' : '' }, estimateText(value, margin, isRate)),
      html('span', { class: 'hint' }, detail && ` · ${detail}`)],
  }));
  const hint = figures.some((figure) => figure.margin > 0) ? 'On fresh episodes, with 95% intervals.' : '';
  return card('headline', objective[0].toUpperCase() + objective.slice(1), hint, drawBars(bars, isRate ? 1 : 0));
}

/** @param {Curve} curve @returns {HTMLElement} */
function curveCard({ title, xName, yName, isRate, points }) {
  return card('curve', title, yName, drawChart(points, xName, isRate).picture);
}

/** @param {Facts} report @returns {HTMLElement} */
function optionsCard({ options, objective, isRate }) {
  const points = options.map(({ size, value, margin }) => ({ x: size, y: value, margin }));
  const { picture, x, y } = drawChart(points, 'size: tests and actions', isRate);
  const [marks, caption, source] = [svg('g'), html('h3'), html('pre')];
  /** @param {Choice} selected */
  function select(selected) {
    fill(marks, options.flatMap((option) => {
      const { size, value, margin, chosen } = option;
      return [
        svg('line', { class: 'margin', x1: x(size), x2: x(size), y1: y(value - margin), y2: y(value + margin) }),
        svg('circle', { class: `point ${option === selected ? 'selected' : ''}`, cx: x(size), cy: y(value), r: 5.5,
          ...pressable(() => select(option)) }, svg('title', {}, `size ${size}: ${estimateText(value, margin, isRate)}`)),
        chosen && svg('text', { 'class': 'hint', 'x': x(size), 'y': y(value) - 10, 'text-anchor': 'middle' }, 'chosen'),
      ];
    }));
    caption.textContent = `Size ${selected.size}, ${objective} ${estimateText(selected.value, selected.margin, isRate)}`;
    source.textContent = selected.source;
    source.hidden = !selected.source;
  }
  picture.append(marks);
  select(options.find((option) => option.chosen) ?? options[0]);
  return card('sizes', `Size against ${objective}`, 'The best tree found at each size. Click a point for more.',
    html('div', { class: 'pair' }, picture, html('div', {}, caption, source)));
}

/** @param {Facts} report @returns {HTMLElement} */
function rewardsCard({ rewards, earners }) {
  /** @param {string} title @param {Earner[]} list */
  function part(title, list) {
    const greatest = [...list].sort((a, b) => Math.abs(b.amount) - Math.abs(a.amount)).slice(0, 10);
    const bars = list.filter((earner) => greatest.includes(earner)).map(({ name, line, amount, times }) => ({
      label: [line !== undefined && html('span', { class: 'hint' }, `line ${line} `), html('code', {}, name)],
      value: amount,
      margin: 0,
      color: amount < 0 ? 'var(--bad)' : 'var(--accent)',
      text: [shortNumber(+amount.toPrecision(4)), html('span', { class: 'hint' }, ` · ${shortNumber(+times.toPrecision(4))}×`)],
    }));
    return html('div', {}, html('h3', {}, title), drawBars(bars, 0));
  }
  return card('rewards', 'Where the reward came from', 'What the tree earns in an episode, and how often.',
    part('By reward', rewards), part('By the action before it', earners));
}
