// Making elements and writing numbers. Strings only ever become text nodes or attribute values, so
// no name or comment from a spec can become markup.

/** @typedef {Record<string, string | number | boolean | ((event: Event) => void)>} Attributes */
/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {Element} T
 * @param {T} element @param {Attributes} attributes a function listens for the event of that name
 * @param {Child[]} children @returns {T}
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children @returns {SVGElement} */
function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {() => void} act @returns {Attributes} what makes a shape work as a button */
function pressable(act) {
  return {
    role: 'button',
    tabindex: 0,
    click: act,
    keydown: (event) => /** @type {KeyboardEvent} */ (event).key === 'Enter' && act(),
  };
}

/** @param {string} id @param {string} title @param {string} hint @param {Child[]} children */
function card(id, title, hint, ...children) {
  const heading = html('div', {}, html('h2', {}, title), hint && html('p', { class: 'hint' }, hint));
  return html('section', { id }, heading, ...children);
}

/** @param {string} label @param {boolean} isOn @param {() => void} click */
function toggle(label, isOn, click) {
  return html('button', { 'aria-pressed': isOn, click }, label);
}

const PALETTE = ['#4e8fd6', '#f0983a', '#56ab6b', '#e06666', '#a583d1', '#4fbdb8', '#d6b93f', '#e58bb8',
  '#a17c63', '#8f9bab'];

/** @param {number} number @returns {string} */
function colorOf(number) {
  return PALETTE[number] ?? `hsl(${Math.round(number * 137.5) % 360} 45% 58%)`;
}

/** @param {string} color */
function swatch(color) {
  return html('span', { class: 'swatch', style: `background: ${color}` });
}

/** @param {number} value @returns {string} */
function shortNumber(value) {
  return value.toLocaleString('en', { maximumSignificantDigits: Math.abs(value) < 1000 ? 4 : 10 });
}

/** @param {number} value @param {number} margin @param {boolean} isRate @returns {string} */
function estimateText(value, margin, isRate) {
  const places = Math.min(Math.max(1 - Math.floor(Math.log10(margin)), 0), 6);
  /** @param {number} number */
  const write = (number) =>
    isRate ? `${(100 * number).toFixed(margin > 0 && margin < 0.001 ? 2 : 1)}%` : margin > 0 ? number.toFixed(places) : shortNumber(number);
  return margin > 0 ? `${write(value)} ± ${write(margin)}` : write(value);
}

/** @param {string} text @param {number} limit @returns {string} */
function clip(text, limit) {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}
