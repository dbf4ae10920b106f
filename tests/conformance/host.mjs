// The host of the conformance suite for WebAssembly; see README.md. It runs beside cases.mjs.
import { readFileSync } from "node:fs";
import { load } from "./cases.mjs";

const NAMES = ["flag", "count", "level", "total", "mood", "speed", "angle", "alert"];
const BUCKETS = ["count", "level", "mood", "speed", "angle"];
const GUARDS = (
  "levelIsLow levelIsMiddle levelIsHigh levelIsTop moodIsCalm moodIsWary moodIsAngry " +
  "speedIsSlow speedIsBrisk speedIsFast"
).split(" ");

const agents = await load();
const memory = agents.case0.newMemory();
let agent = agents.case0;
/** @type {Record<string, number>[]} */
let rows = [];

/** @param {number} bits */
const asFloat = (bits) => new Float32Array(Int32Array.of(bits).buffer)[0];

/** @type {Record<string, (numbers: number[]) => (string | number)[] | void>} */
const commands = {
  agent([number]) {
    agent = agents[`case${number}`];
    rows = [];
    return [number, agent.memorySize(), agent.leafCount()];
  },
  clear: () => void memory.fill(0),
  seed: ([seed]) => agent.seed(memory, seed >>> 0),
  elapse: ([ticks]) => agent.elapse(memory, ticks >>> 0),
  inputs(values) {
    const row = Object.fromEntries(NAMES.map((name, i) => [name, values[i]]));
    rows.push({ ...row, speed: asFloat(row.speed), angle: asFloat(row.angle) });
  },
  ask() {
    const inputs = rows.at(-1);
    return [
      agent.decide(inputs),
      Number(agent.inputsValid(inputs)),
      ...BUCKETS.map((name) => agent[`${name}Bucket`](inputs)),
      GUARDS.map((name) => Number(agent[name](inputs))).join(""),
    ];
  },
  many() {
    const columns = Object.fromEntries(NAMES.map((name) => [name, rows.map((row) => row[name])]));
    return [...agent.decideMany(columns, rows.length)];
  },
  tick([hearsHalts, ...answers]) {
    const calls = [];
    const inputs = { ...rows.at(-1) };
    let turn = 0;
    const run = (action) => {
      calls.push("run", action, agent.leaf(memory));
      agent.decide(Object.assign(inputs, rows[0]));
      return answers[turn++ % answers.length];
    };
    const halt = hearsHalts ? (action) => calls.push("halt", action) : undefined;
    const status = agent.tick(memory, inputs, { run, halt });
    return [...calls, "=", status, agent.leaf(memory)];
  },
  leaf() {
    const leaf = agent.leaf(memory);
    const action = agent.leafAction(leaf);
    const names = [agent.actionName(action), agent.leafLabel(leaf)].map((name) => `<${name}>`);
    return [leaf, agent.leafLine(leaf), action, ...names];
  },
  abort() {
    const calls = [];
    agent.abort(memory, { halt: (action) => calls.push("halt", action) });
    return calls;
  },
};

const trace = [];
for (const line of readFileSync(0, "utf8").trimEnd().split("\n")) {
  const [word, ...numbers] = line.split(" ");
  const answer = commands[word](numbers.map(Number));
  if (answer !== undefined) trace.push([word, ...answer].join(" "));
}
console.log(trace.join("\n"));
