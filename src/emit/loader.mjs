/**
 * @typedef {Record<string, number | boolean | string>} Inputs An enum is its number or its name.
 * @typedef {{ run(action: number): number, halt?(action: number): void }} Host
 * @typedef {{ name: string, type: "bool" | "int" | "float", members?: string[] }} Observation
 */

export const Status = Object.freeze({ SUCCESS: 0, FAILURE: 1, RUNNING: 2 });

// A module that exports its imports h.r (int, int) -> int and h.h (int, int). Only through one can a
// function of JavaScript be put in a table, for compiled code to call.
const BRIDGE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 12, 2, 96, 2, 127, 127, 1, 127, 96, 2, 127, 127, 0,
  2, 13, 2, 1, 104, 1, 114, 0, 0, 1, 104, 1, 104, 0, 1,
  7, 9, 2, 1, 114, 0, 0, 1, 104, 0, 1,
);
const PAGE_BYTES = 65536;

/** Passes arguments to the compiled code through its memory, and its calls back to a host. */
class Machine {
  /** @param {any} exports */
  constructor(exports) {
    this.exports = exports;
    this.hostAt = exports.__heap_base.value;
    this.memoryAt = this.hostAt + 16;
    this.dataAt = this.memoryAt + 4 * MEMORY_WORDS;
    /** @type {{ memory: Uint32Array, host: Host, errors: unknown[] } | null} */
    this.current = null;
    this.reserve(1024);
  }

  async connect() {
    const h = {
      r: (_, action) => this.callHost((host) => host.run(action)),
      h: (_, action) => void this.callHost((host) => host.halt?.(action)),
    };
    const bridge = (await WebAssembly.instantiate(BRIDGE, { h })).instance.exports;
    const table = this.exports.__indirect_function_table;
    const first = table.grow(2);
    table.set(first, bridge.r);
    table.set(first + 1, bridge.h);
    this.view.setUint32(this.hostAt, first, true);
    this.view.setUint32(this.hostAt + 4, first + 1, true);
  }

  /** @param {number} bytes */
  reserve(bytes) {
    const { memory } = this.exports;
    const lacking = this.dataAt + bytes - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
    this.view = new DataView(memory.buffer);
    this.words = new Uint32Array(memory.buffer, this.memoryAt, MEMORY_WORDS);
  }

  /**
   * The host may call any tree, so the agent's memory is handed back for as long as it runs. What it
   * throws waits until the compiled code has unwound its own stack.
   * @param {(host: Host) => unknown} call
   */
  callHost(call) {
    const { memory, host, errors } = this.current;
    if (errors.length > 0) return Status.RUNNING;
    memory.set(this.words);
    try {
      const answer = call(host);
      return Number.isInteger(answer) ? answer : Status.FAILURE;
    } catch (error) {
      errors.push(error);
      return Status.RUNNING;
    } finally {
      this.words.set(memory);
    }
  }

  /** @param {Uint32Array} memory @param {Host | null} host @param {() => any} call */
  withMemory(memory, host, call) {
    if (!(memory instanceof Uint32Array) || memory.length !== MEMORY_WORDS)
      throw new TypeError(`an agent's memory is a Uint32Array of ${MEMORY_WORDS}; see newMemory()`);
    const outer = this.current;
    const errors = [];
    this.current = { memory, host, errors };
    this.words.set(memory);
    const result = call();
    memory.set(this.words);
    this.current = outer;
    if (errors.length > 0) throw errors[0];
    return result;
  }

  /** @param {Observation} observation @param {number} at @param {any} given */
  store({ name, type, members }, at, given) {
    const value = members?.includes(given) ? members.indexOf(given) : given;
    if (typeof value !== "number" && typeof value !== "boolean")
      throw new TypeError(`the input '${name}' cannot be ${JSON.stringify(given)}`);
    if (type === "bool") this.view.setUint8(at, value ? 1 : 0);
    else if (type === "float") this.view.setFloat32(at, value, true);
    else this.view.setInt32(at, value < 2 ** 31 ? Math.max(value, -(2 ** 31)) : 2 ** 31 - 1, true);
  }

  /** Lays the inputs out as C does. @param {Observation[]} observations @param {Inputs} inputs */
  storeInputs(observations, inputs) {
    const values = observations.map(({ name }) => inputs[name]);
    let at = this.dataAt;
    observations.forEach((observation, i) => {
      if (observation.type !== "bool") at = (at + 3) & ~3;
      this.store(observation, at, values[i]);
      at += observation.type === "bool" ? 1 : 4;
    });
    return this.dataAt;
  }

  /**
   * @param {Function} decideMany @param {Observation[]} observations
   * @param {Record<string, ArrayLike<any>>} columns @param {number} count
   */
  decideMany(decideMany, observations, columns, count) {
    const columnAt = (i) => this.dataAt + 4 * (observations.length + i * count);
    this.reserve(columnAt(observations.length + 1) - this.dataAt);
    observations.forEach((observation, i) => {
      const size = observation.type === "bool" ? 1 : 4;
      this.view.setUint32(this.dataAt + 4 * i, columnAt(i), true);
      for (let row = 0; row < count; row++)
        this.store(observation, columnAt(i) + size * row, columns[observation.name]?.[row]);
    });
    const actionsAt = columnAt(observations.length);
    decideMany(this.dataAt, count, actionsAt);
    return new Int32Array(this.view.buffer, actionsAt, count).slice();
  }

  /** @param {number} at */
  text(at) {
    const bytes = new Uint8Array(this.view.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {string} signature @param {Function} call @param {Observation[]} observations */
  wrap(signature, call, observations) {
    const { memoryAt, hostAt } = this;
    const store = (inputs) => this.storeInputs(observations, inputs);
    return {
      test: (inputs) => call(store(inputs)) !== 0,
      ask: (inputs) => call(store(inputs)),
      many: (columns, count) => this.decideMany(call, observations, columns, count),
      tick: (memory, inputs, host) => {
        const inputsAt = store(inputs);
        return this.withMemory(memory, host, () => call(memoryAt, inputsAt, hostAt));
      },
      abort: (memory, host) => this.withMemory(memory, host, () => call(memoryAt, hostAt)),
      memory: (memory, number) => this.withMemory(memory, null, () => call(memoryAt, number)),
      plain: call,
      text: (number) => this.text(call(number)),
    }[signature];
  }
}

/** @param {URL} url */
async function read(url) {
  // Named through a variable, so that a bundler for the web does not look for it.
  const files = "node:fs/promises";
  if (url.protocol === "file:") return (await import(files)).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Gives an object with a member for each agent, which has the functions listed at the top.
 * @param {URL | BufferSource} [source] The compiled trees, or where they are.
 * @returns {Promise<Record<string, any>>}
 */
export async function load(source = new URL(WASM_FILE, import.meta.url)) {
  const bytes = source instanceof URL ? await read(source) : source;
  const { exports } = (await WebAssembly.instantiate(bytes)).instance;
  const machine = new Machine(exports);
  await machine.connect();
  const open = ({ name, observations, actions, functions }) => {
    const agent = { Action: Object.freeze(actions), newMemory: () => new Uint32Array(MEMORY_WORDS) };
    for (const [method, signature, symbol] of functions)
      agent[method] = machine.wrap(signature, exports[symbol], observations);
    return [name, agent];
  };
  return Object.fromEntries(AGENTS.map(open));
}
