// Added to the report of specs/maze.btq, after PLAYED: the first decisions of its tree `fussy` in
// the simulator. Uses the page as a person would, and leaves the verdict in its title.

/** @param {unknown} holds @param {string} claim */
function expect(holds, claim) {
  if (!holds) throw new Error(claim);
}

/** @param {string} selector @param {string} text @returns {Element} */
function find(selector, text = '') {
  const found = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
  expect(found, `there is a ${selector} with '${text}'`);
  return found;
}

/** @param {Element} element */
function click(element) {
  element.dispatchEvent(new MouseEvent('click', { bubbles: true }));
}

/** @param {string} selector @param {number} value */
function enter(selector, value) {
  const input = find(selector);
  input.value = String(value);
  input.dispatchEvent(new Event('input'));
}

function checkTextStaysText() {
  expect(document.title.startsWith('<b>&maze'), 'the title is the name of the file');
  expect(!document.querySelector('main img, main script, main u, main i, h1 b'), 'no text became markup');
  find('.doc', '<\/script><script>');
  find('.doc', '<img src=x');
  find('#tree svg', '@DATA@ <i>runs</i>');
}

function checkPathsMatchTheSimulator() {
  const fussy = REPORT.trees.find((tree) => tree.name === 'fussy');
  expect(new Set(PLAYED.map((row) => row[4])).size === 4, 'every action was played');
  for (const row of PLAYED) {
    const { leaf } = tickTree(fussy, row.slice(0, 4).map(Math.fround), new Set());
    expect(fussy.agent.actions[leaf?.action]?.name === row[4], `the page decides as the simulator on ${row}`);
  }
}

function checkControls() {
  click(find('#tree button', 'fussy'));
  find('.node', 'selector "</title><u>Fuss</u>"');
  enter('input[aria-label="urge"]', 3);
  expect(find('#picked').textContent === 'sniff', 'an urge of 3 picks sniff');
  enter('input[aria-label="scent"]', 0.9);
  click(find('.node.action.taken', 'sniff'));
  expect(find('#picked').textContent === 'groom', 'a failed sniff falls through');
  const before = document.querySelectorAll('.node').length;
  click(find('.node', 'nearest'));
  expect(document.querySelectorAll('.node').length === before - 3, 'a branch folds');
}

function checkPolicyMap() {
  click(find('#tree button', 'main'));
  for (const [axis, observation] of [0, 1].entries()) {
    const select = document.querySelectorAll('#tree select')[axis];
    select.value = String(observation);
    select.dispatchEvent(new Event('change'));
  }
  expect(document.querySelectorAll('#map .cell').length === 12, 'the map has a cell for each place');
  const unmet = [...document.querySelectorAll('#map .cell')].map((cell) => cell.textContent.includes('never met'));
  expect(unmet[5] && unmet[6] && unmet[11] && !unmet[0], 'walls and the door were never met');
}

function checkCharts() {
  find('#headline', 'fussy (hand-written)');
  find('#headline', 'Random play');
  find('#curve polyline');
  find('#rewards', 'reward 9;');
  click(find('#sizes .point'));
  find('#sizes pre', 'tree main {');
}

function checkReplay() {
  const start = find('#replay canvas').toDataURL();
  find('#replay .fields', 'at (0, 0)');
  enter('#replay input', 5);
  find('#replay .fields', 'at (3, 2)');
  expect(find('#replay canvas').toDataURL() !== start, 'the rat moves on the map');
  click(find('#replay button', 'back'));
  click(find('#replay button', 'why?'));
  expect(find('#picked').textContent === 'run', 'the tree shows the move');
}

try {
  for (const check of [checkTextStaysText, checkPathsMatchTheSimulator, checkControls, checkPolicyMap,
    checkCharts, checkReplay]) {
    check();
  }
  document.title = 'verdict: all is well';
} catch (error) {
  document.title = `verdict: not true that ${error.message}`;
}
