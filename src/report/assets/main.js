// Lays out the cards for which there is data.

/** @param {Facts} report @returns {Child[]} */
function layOut(report) {
  const { title, subtitle, notes, figures, trees, options, curve, rewards, replay } = report;
  trees.forEach(linkTree);
  trees.forEach(foldTree);
  const explorer = trees.length > 0 ? makeExplorer(report) : undefined;
  /** @type {OpenTree} */
  function openTree(...choice) {
    explorer?.open(...choice);
    explorer?.element.scrollIntoView({ behavior: 'smooth' });
  }
  return [
    html('header', {}, html('h1', {}, title), html('p', { class: 'hint' }, subtitle)),
    figures.length > 0 && headlineCard(report),
    notes.length > 0 && html('div', { class: 'note stack' }, ...notes.map((note) => html('p', {}, note))),
    explorer?.element,
    options.length > 0 && optionsCard(report),
    (curve || rewards.length > 0) &&
      html('div', { class: 'pair' }, curve && curveCard(curve), rewards.length > 0 && rewardsCard(report)),
    replay && replayCard(report, replay, openTree),
  ];
}

/** @type {Facts} */
const REPORT = JSON.parse(document.getElementById('data')?.textContent ?? '');
document.title = `${REPORT.title} · btqc`;
fill(document.getElementsByTagName('main')[0], layOut(REPORT));
