// Potion Zoo's games and opponents, for browsers and Node. index.d.ts describes each name.
// The rules are in engine.wasm. This module calls them, and puts the engine's state into words.

const RECORD = { format: "potion-zoo-record", version: 1 };
const HEAD = ["game", "options", "seed", "number", "players"];
const PAGE_BYTES = 65536;

export async function load(folder = ".") {
  const base = new URL(folder, import.meta.url);
  const names = ["manifest.json", "engine.wasm", "data.bin"];
  const [text, code, data] = await Promise.all(names.map((name) => read(new URL(name, base))));
  const manifest = JSON.parse(new TextDecoder().decode(text));
  if (manifest.data + data.length !== manifest.memory) {
    throw new Error("data.bin is cut off, or belongs to another export than manifest.json");
  }
  const { instance } = await WebAssembly.instantiate(code);
  const engine = new Engine(manifest, instance.exports, data);
  return {
    title: manifest.title,
    moves: [...manifest.moves],
    agents: Object.keys(manifest.tables[manifest.players].agents),
    tableSizes: Object.keys(manifest.tables).map(Number),
    newGame(given = {}) {
      if (!isObject(given)) {
        throw new Error(`newGame takes options or a saved game as an object, not ${show(given)}`);
      }
      return "format" in given ? Game.restored(engine, given) : Game.dealt(engine, given);
    },
    choose: async (agent, game, { seed = 0 } = {}) => Game.choose(engine, agent, game, seed),
  };
}

async function read(url) {
  if (url.protocol === "file:") {
    const files = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be fetched: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

// The module has room for one game. Each Game keeps its own bytes, and copies them in for a call.
class Engine {
  constructor(manifest, exports, data) {
    const { memory } = exports;
    memory.grow(Math.ceil((manifest.memory - memory.buffer.byteLength) / PAGE_BYTES));
    new Uint8Array(memory.buffer).set(data, manifest.data);
    this.manifest = manifest;
    this.exports = exports;
    const { state, observation, mask } = manifest.room;
    this.state = readerOf({ ...state, shape: [] }, memory.buffer)(state.offset);
    this.bytes = new Uint8Array(memory.buffer, state.offset, state.size);
    this.observation = new Float32Array(memory.buffer, observation.offset, ...observation.shape);
    this.mask = new Int8Array(memory.buffer, mask.offset, ...mask.shape);
  }
}

const SCALARS = {
  bool: (view, at) => view.getUint8(at) !== 0,
  uint8: (view, at) => view.getUint8(at),
  int8: (view, at) => view.getInt8(at),
  int16: (view, at) => view.getInt16(at, true),
  int32: (view, at) => view.getInt32(at, true),
  int64: (view, at) => Number(view.getBigInt64(at, true)),
};

// From an address to a number, an array, or a struct whose fields are read when they are asked for.
function readerOf({ type, size, shape: [length, ...inner] }, buffer) {
  if (length !== undefined) {
    const element = readerOf({ type, size, shape: inner }, buffer);
    const stride = inner.reduce((bytes, count) => bytes * count, size);
    return (address) => {
      const items = [];
      for (let place = 0; place < length; place++) items.push(element(address + place * stride));
      return items;
    };
  }
  if (typeof type === "string") return SCALARS[type].bind(null, new DataView(buffer));
  class Struct {
    constructor(address) {
      this.address = address;
    }
  }
  for (const [name, field] of Object.entries(type)) {
    const value = readerOf(field, buffer);
    Object.defineProperty(Struct.prototype, name, {
      get() {
        return value(this.address + field.offset);
      },
    });
  }
  return (address) => new Struct(address);
}

class Game {
  #engine;
  #table;
  #head;
  #bytes;
  #moves = [];

  constructor(engine, table, seed, number, players) {
    const { manifest, exports } = engine;
    exports.begin(table.blank, BigInt(whole(seed, "seed")), BigInt(whole(number, "number")));
    this.#engine = engine;
    this.#table = table;
    this.#head = { game: manifest.game, options: table.options, seed, number, players };
    this.#bytes = engine.bytes.slice();
  }

  static dealt(engine, { seed = Math.floor(Math.random() * 2 ** 32), ...options }) {
    return new Game(engine, tableFor(engine.manifest, options), seed, 0, null);
  }

  static restored(engine, saved) {
    try {
      return Game.#replayed(engine, saved);
    } catch (error) {
      throw new Error(`the saved game is refused: ${error.message}`);
    }
  }

  static #replayed(engine, saved) {
    for (const [key, due] of Object.entries({ ...RECORD, game: engine.manifest.game })) {
      check(saved[key] === due, `its ${key} must be ${show(due)}, not ${show(saved[key])}`);
    }
    for (const key of [...HEAD, "over", "scores", "checks", "moves"]) {
      check(saved[key] !== undefined, `it lacks the key "${key}"`);
    }
    check(isObject(saved.options), "its options must be an object");
    check([saved.moves, saved.checks].every(Array.isArray), "its moves and checks must be lists");
    const table = tableFor(engine.manifest, saved.options);
    const lacking = Object.keys(table.options).find((key) => !(key in saved.options));
    check(!lacking, `it was played without this folder's option "${lacking}"`);
    const game = new Game(engine, table, saved.seed, saved.number, structuredClone(saved.players));
    const checks = checksOf(game.#head, saved.moves);
    check(checks[0] === saved.checks[0], `it was edited in one of ${HEAD.join(", ")}`);
    for (const [place, move] of saved.moves.entries()) {
      check(checks[place + 1] === saved.checks[place + 1], `move ${place + 1} was edited or added`);
      game.play(move);
    }
    check(checks.length === saved.checks.length, `it is cut off after move ${saved.moves.length}`);
    for (const key of ["over", "scores"]) {
      check(same(saved[key], game[key]), `its moves lead to ${key} ${show(game[key])}`);
    }
    return game;
  }

  static choose(engine, agent, game, seed) {
    const isOwn = isObject(game) && #engine in game && game.#engine === engine;
    check(isOwn, "choose takes a game from the newGame that was loaded with it");
    const { agents } = game.#table;
    oneOf(agent, "the agent", Object.keys(agents));
    check(!game.#enter().over, "there is no move to choose: the game is over");
    return engine.manifest.moves[engine.exports.choose(agents[agent], BigInt(whole(seed, "seed")))];
  }

  #enter() {
    this.#engine.bytes.set(this.#bytes);
    return this.#engine.state;
  }

  get players() {
    return this.#table.options.players;
  }

  get over() {
    return this.#enter().over;
  }

  get turn() {
    return this.over ? null : this.#enter().turn;
  }

  get scores() {
    return this.#enter().scores.slice(0, this.players);
  }

  legal() {
    const { legal, legal_count } = this.#enter();
    const actions = legal.slice(0, legal_count).sort((one, other) => one - other);
    return actions.map((action) => this.#engine.manifest.moves[action]);
  }

  play(move) {
    const { exports, manifest, bytes } = this.#engine;
    this.#enter();
    if (!exports.play(manifest.moves.indexOf(move))) {
      const legal = this.legal().join(", ") || "none, as the game is over";
      throw new Error(`${show(move)} is illegal; the legal moves are: ${legal}`);
    }
    this.#bytes.set(bytes);
    this.#moves.push(move);
  }

  view(seat = null) {
    if (seat !== null) whole(seat, "seat", this.players - 1);
    const state = this.#enter();
    return {
      game: this.#head.game,
      options: structuredClone(this.#table.options),
      seat,
      turn: this.turn,
      legal: seat === this.turn ? this.legal() : [],
      scores: this.scores,
      over: state.over,
      winners: state.over ? state.won.flatMap((won, winner) => (won ? [winner] : [])) : [],
      forfeited: null, // an illegal move throws instead
      ...describe(state, seat, this.#engine.manifest, this.#engine.exports),
    };
  }

  observation(seat) {
    const { exports, observation, mask } = this.#engine;
    this.#enter();
    exports.observe(whole(seat, "seat", this.players - 1));
    return { observation: observation.slice(), action_mask: mask.slice() };
  }

  save() {
    const [head, moves] = [structuredClone(this.#head), [...this.#moves]];
    const checks = checksOf(head, moves);
    return { ...RECORD, ...head, over: this.over, scores: this.scores, checks, moves };
  }
}

// Only the table's size is free. Any other option may be repeated, but not changed.
function tableFor({ tables, players: usual }, { players = usual, ...others }) {
  oneOf(players, "players", Object.keys(tables).map(Number));
  const { options } = tables[players];
  for (const [key, value] of Object.entries(others)) {
    check(Object.hasOwn(options, key), `this folder was exported without the option "${key}"`);
    const fixed = `this folder was exported with ${key} ${show(options[key])}`;
    check(same(value, options[key]), `${fixed}, not ${show(value)}`);
  }
  return tables[players];
}

// A record's running CRC-32: one for its head, then one after each move.
function checksOf(head, moves) {
  let sum = ~0;
  return [head, ...moves].map((data) => {
    for (const letter of canonical(data)) {
      sum ^= letter.charCodeAt(0);
      for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return (~sum >>> 0).toString(16).padStart(8, "0");
  });
}

// JSON as Python writes it for those checks: with sorted keys, no spaces, and only ASCII.
function canonical(data) {
  const byKey = ([one], [other]) => (one < other ? -1 : 1);
  const sorted = (_, value) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(byKey)) : value;
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(data ?? null, sorted).replace(/[^ -~]/g, escaped);
}

function same(one, other) {
  return canonical(one) === canonical(other);
}

function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function show(value) {
  if (value instanceof Promise) return "a promise that was not awaited";
  if (typeof value === "bigint") return `${value}n`;
  const isData = typeof value === "object" || typeof value === "string";
  const text = isData ? JSON.stringify(value) : String(value);
  return text.length > 60 ? `${text.slice(0, 60)}...` : text;
}

function whole(value, name, most = Number.MAX_SAFE_INTEGER) {
  const fits = Number.isInteger(value) && value >= 0 && value <= most;
  check(fits, `${name} must be a whole number from 0 to ${most}, not ${show(value)}`);
  return value;
}

function oneOf(value, name, known) {
  check(known.includes(value), `${name} must be one of ${known.join(", ")}, not ${show(value)}`);
}

function check(condition, message) {
  if (!condition) throw new Error(message);
}
