// Potion Zoo's games and opponents, for browsers and Node. index.d.ts describes each name.
// The rules are in engine.wasm. This module calls them, and puts the engine's state into words.

const FORMAT = { format: "potion-zoo-web", version: 2 };
const BUILD = "@BUILD@"; // the manifest and the engine that go with this module have the same
const RECORD = { format: "potion-zoo-record", version: 1 };
const HEAD = ["game", "options", "seed", "number", "players"];
const PAGE_BYTES = 65536;

export async function load(source = {}) {
  const engine = await engineFrom(isAddress(source) ? filesIn(source) : source);
  const { title, moves, parts, networks, tables, players } = copy(engine.manifest);
  return {
    title,
    moves,
    parts,
    networks,
    agents: Object.keys(tables[players].agents),
    tableSizes: Object.keys(tables).map(Number),
    newGame: (given = {}) =>
      "format" in anObject(given, "newGame") ? restored(engine, given) : dealt(engine, given),
    choose: async (agent, game, options) => choose(engine, agent, game, options),
    assess: async (agent, game, options) => assess(engine, agent, game, options),
  };
}

function filesIn(folder) {
  const at = (name) => String(folder).replace(/[^/]$/, "$&/") + name;
  return { manifest: at("manifest.json"), engine: at("engine.wasm"), data: at("data.bin") };
}

async function engineFrom(files) {
  only(files, ["manifest", "engine", "data"], "load");
  // Bundlers know this form of address, and take the files along. Vite would inline a small one.
  let [manifest, engine, data] = await Promise.all([
    contentOf(files.manifest ?? new URL("./manifest.json", import.meta.url)),
    contentOf(files.engine ?? new URL("./engine.wasm", import.meta.url)),
    contentOf(files.data ?? new URL("./data.bin?no-inline", import.meta.url)),
  ]);
  if (manifest instanceof Uint8Array) manifest = parsed(manifest);
  hasAll(manifest, FORMAT, "manifest.json's");
  const fits = (ok, name) =>
    check(ok, `${name} is damaged, or belongs to another export than manifest.json`);
  fits(manifest.build === BUILD, "index.js");
  fits(crc(data) === manifest.files["data.bin"], "data.bin");
  if (!(engine instanceof WebAssembly.Module)) {
    fits(crc(engine) === manifest.files["engine.wasm"], "engine.wasm");
    engine = await WebAssembly.compile(engine);
  }
  fits(WebAssembly.Module.customSections(engine, BUILD).length, "engine.wasm");
  return engineOf(copy(manifest), (await WebAssembly.instantiate(engine)).exports, data);
}

async function contentOf(file) {
  if (!isAddress(file)) return file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  const isFileUrl = /^file:/.test(file);
  if (isFileUrl || !(globalThis.location || /^(https?|data|blob):/.test(file))) {
    const files = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ files);
    return readFile(isFileUrl ? new URL(file) : file);
  }
  const response = await fetch(file, { cache: "no-cache" }); // ask whether a kept copy is stale
  check(response.ok, `${file} could not be fetched: status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const isPage = /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64)));
  check(!isPage, `${file} is missing: the server sent a web page in its place`);
  return bytes;
}

function parsed(manifest) {
  try {
    return JSON.parse(new TextDecoder().decode(manifest));
  } catch (error) {
    throw new Error(`manifest.json is damaged: ${error.message}`);
  }
}

// The engine has room for one game. Each Game keeps its own bytes, and copies them in for a call.
function engineOf(manifest, exports, data) {
  const { memory } = exports;
  memory.grow(Math.ceil((manifest.memory - memory.buffer.byteLength) / PAGE_BYTES));
  new Uint8Array(memory.buffer).set(data, manifest.data);
  const { state, observation, mask, logits, value } = manifest.room;
  const array = (Kind, { offset, shape }) => new Kind(memory.buffer, offset, ...shape);
  return {
    manifest,
    exports,
    state: readerOf({ ...state, shape: [] }, memory.buffer)(state.offset),
    bytes: new Uint8Array(memory.buffer, state.offset, state.size),
    observation: array(Float32Array, observation),
    mask: array(Int8Array, mask),
    logits: array(Float32Array, logits),
    value: array(Float32Array, value),
  };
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

// A position holds a state's bytes and, after the first, its move and the position before.
// A Game holds the latest under this key, as a private field cannot be reached through a Proxy.
const NOW = Symbol("position");

function enter({ engine, bytes }) {
  engine.bytes.set(bytes);
  return engine.state;
}

class Game {
  constructor(position) {
    this[NOW] = position;
  }

  get players() {
    return this[NOW].head.options.players;
  }

  get names() {
    return copy(this[NOW].head.players);
  }

  get over() {
    return enter(this[NOW]).over;
  }

  get turn() {
    return this.over ? null : enter(this[NOW]).turn;
  }

  get scores() {
    return enter(this[NOW]).scores.slice(0, this.players);
  }

  legal() {
    const { legal, legal_count } = enter(this[NOW]);
    const actions = legal.slice(0, legal_count).sort((one, other) => one - other);
    return actions.map((action) => this[NOW].engine.manifest.moves[action]);
  }

  play(move) {
    const before = this[NOW];
    const { exports, manifest, bytes } = before.engine;
    enter(before);
    if (!exports.play(manifest.moves.indexOf(move))) {
      const legal = this.legal().join(", ") || "none, as the game is over";
      throw new Error(`${show(move)} is illegal; the legal moves are: ${legal}`);
    }
    // Vue leaves a sealed object unwrapped.
    this[NOW] = Object.seal({ ...before, bytes: bytes.slice(), move, before, report: null });
  }

  undo() {
    const { move, before } = this[NOW];
    check(before, "there is no move to undo");
    this[NOW] = before;
    return move;
  }

  view(seat = null) {
    if (seat !== null) whole(seat, "seat", this.players - 1);
    const { engine, head } = this[NOW];
    const state = enter(this[NOW]);
    return {
      game: head.game,
      options: copy(head.options),
      seat,
      turn: this.turn,
      legal: seat === this.turn ? this.legal() : [],
      scores: this.scores,
      over: state.over,
      winners: state.over ? state.won.flatMap((won, winner) => (won ? [winner] : [])) : [],
      forfeited: null, // an illegal move throws instead
      ...describe(state, seat, engine),
    };
  }

  events(seat = null) {
    if (seat !== null) whole(seat, "seat", this.players - 1);
    const [seen, secrets] = [[], []];
    for (const position of history(this[NOW])) {
      const { event, secret, news } = (position.report ??= reportOn(position));
      if (!secret) seen.push(...secrets.splice(0));
      (secret && event.seat !== seat ? secrets : seen).push(event, ...news);
    }
    return copy(seen);
  }

  observation(seat) {
    const { exports, observation, mask } = this[NOW].engine;
    enter(this[NOW]);
    exports.observe(whole(seat, "seat", this.players - 1));
    return { observation: observation.slice(), action_mask: mask.slice() };
  }

  save() {
    const [head, moves] = [copy(this[NOW].head), history(this[NOW]).map(({ move }) => move)];
    const checks = checksOf(head, moves);
    return { ...RECORD, ...head, over: this.over, scores: this.scores, checks, moves };
  }
}

// The position after each move so far.
function history(position) {
  const positions = [];
  for (; position.before; position = position.before) positions.push(position);
  return positions.reverse();
}

// The game's `report` gets the mover's views, and an engine that holds the state before the move.
function reportOn(position) {
  const { move, engine } = position;
  const seat = enter(position.before).turn;
  const [after, before] = [position, position.before].map((each) => new Game(each).view(seat));
  const { did, secret = false, news } = report(before, move, after, engine);
  if (after.over) news.push({ type: "end", scores: after.scores, winners: after.winners });
  return { event: { type: "move", seat, move, ...did }, secret, news };
}

function dealt(engine, given, number = 0) {
  const { seed = Math.floor(Math.random() * 2 ** 32), names, ...options } = given;
  const table = tableFor(engine.manifest, options);
  const { players } = table.options;
  const areNames = Array.isArray(names) && names.every((name) => typeof name === "string");
  const fit = names == null || (areNames && names.length === players);
  check(fit, `names must be a list of ${players} strings, not ${show(names)}`);
  engine.exports.begin(table.blank, BigInt(whole(seed, "seed")), BigInt(whole(number, "number")));
  const { game } = engine.manifest;
  const head = { game, options: table.options, seed, number, players: copy(names ?? null) };
  return new Game(Object.seal({ engine, table, head, bytes: engine.bytes.slice() }));
}

function restored(engine, saved) {
  try {
    hasAll(saved, { ...RECORD, game: engine.manifest.game }, "its");
    for (const key of [...HEAD, "over", "scores", "checks", "moves"]) {
      check(saved[key] !== undefined, `it lacks the key "${key}"`);
    }
    const { options, seed, number, players: names, moves } = saved;
    check(isObject(options), "its options must be an object");
    check([moves, saved.checks].every(Array.isArray), "its moves and checks must be lists");
    const game = dealt(engine, { ...options, seed, names }, number);
    const lacking = Object.keys(game[NOW].head.options).find((key) => !(key in options));
    check(!lacking, `it was played without this folder's option "${lacking}"`);
    const checks = checksOf(game[NOW].head, moves);
    check(checks[0] === saved.checks[0], `it was edited in one of ${HEAD.join(", ")}`);
    for (const [place, move] of moves.entries()) {
      check(checks[place + 1] === saved.checks[place + 1], `move ${place + 1} was edited or added`);
      game.play(move);
    }
    check(checks.length === saved.checks.length, `it is cut off after move ${moves.length}`);
    for (const key of ["over", "scores"]) {
      check(same(saved[key], game[key]), `its moves lead to ${key} ${show(game[key])}`);
    }
    return game;
  } catch (error) {
    throw new Error(`the saved game is refused: ${error.message}`);
  }
}

function choose(engine, agent, game, options = {}) {
  const { seed, temperature = 0 } = only(options, ["seed", "temperature"], "choose");
  const address = onTurn(engine, agent, game);
  const key = BigInt(seed === undefined ? game[NOW].head.seed : whole(seed, "seed"));
  if (temperature === 0) return engine.manifest.moves[engine.exports.choose(address, key)];
  const shares = Object.entries(assess(engine, agent, game, { temperature }).probabilities);
  let left = engine.exports.chance(key) / 2 ** 31;
  return shares.find(([, share]) => (left -= share) < 0)[0];
}

function assess(engine, agent, game, options = {}) {
  const { temperature = 0 } = only(options, ["temperature"], "assess");
  const address = onTurn(engine, agent, game);
  const { networks, moves } = engine.manifest;
  check(networks.includes(agent), `${agent} is no network: it has no assessment or temperature`);
  const fits = Number.isFinite(temperature) && temperature >= 0;
  check(fits, `temperature must be a number from 0, not ${show(temperature)}`);
  const legal = game.legal();
  engine.exports.assess(address);
  const logits = legal.map((move) => engine.logits[moves.indexOf(move)]);
  const most = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp((logit - most) / (temperature || 1)));
  const total = weights.reduce((sum, weight) => sum + weight);
  const shares = legal.map((move, place) => [move, weights[place] / total]);
  return { probabilities: Object.fromEntries(shares), value: engine.value[0] };
}

// Put a running game into the engine, and give an agent's address.
function onTurn(engine, agent, game) {
  check(game?.[NOW]?.engine === engine, "an agent takes a game from the newGame loaded with it");
  const { agents } = game[NOW].table;
  oneOf(agent, "the agent", Object.keys(agents));
  check(!enter(game[NOW]).over, "there is no move to choose: the game is over");
  return agents[agent];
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
  const encoder = new TextEncoder();
  let sum;
  return [head, ...moves].map((data) => (sum = crc(encoder.encode(canonical(data)), sum)));
}

function crc(bytes, earlier = "0") {
  let sum = ~parseInt(earlier, 16);
  for (let place = 0; place < bytes.length; place++) {
    sum ^= bytes[place];
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (-(sum & 1) & 0xedb88320);
  }
  return (~sum >>> 0).toString(16).padStart(8, "0");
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

// Unlike structuredClone, this takes a Proxy.
function copy(data) {
  return JSON.parse(JSON.stringify(data));
}

function isAddress(value) {
  return typeof value === "string" || value instanceof URL;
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

function hasAll(data, expected, whose) {
  for (const [key, due] of Object.entries(expected)) {
    check(data?.[key] === due, `${whose} ${key} must be ${show(due)}, not ${show(data?.[key])}`);
  }
}

function anObject(options, name) {
  if (isObject(options)) return options;
  throw new Error(`${name} takes its options as an object, not ${show(options)}`);
}

function only(options, known, name) {
  for (const key of Object.keys(anObject(options, name))) oneOf(key, `${name}'s option`, known);
  return options;
}

function check(condition, message) {
  if (!condition) throw new Error(message);
}
