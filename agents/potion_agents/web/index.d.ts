/**
 * Load the engine and the agents: from beside index.js, from a folder's path or URL, or from
 * what the app supplies. A relative path counts from the page, or from Node's working folder.
 */
export function load(source?: string | URL | Files): Promise<Zoo>;

/** Each is a file's address or its content. One that is left out is read beside index.js. */
export interface Files {
  manifest?: string | URL | object;
  engine?: string | URL | ArrayBuffer | Uint8Array | WebAssembly.Module;
  data?: string | URL | ArrayBuffer | Uint8Array;
}

export interface Zoo {
  title: string;
  /** The name of each action, in the order of a mask or of a network's logits. */
  moves: Move[];
  parts: Record<Move, Parts>;
  agents: Agent[];
  /** The agents that have an assessment, and take a temperature. */
  networks: Network[];
  tableSizes: number[];
  /** Deal the game of Python's `reset(seed=seed)`, or go on with a saved one. */
  newGame(options?: { seed?: number; players?: number; names?: string[] } | SavedGame): Game;
  /** The agent's move for the seat on turn. It is not played. `seed` is the game's by default. */
  choose(
    agent: Agent,
    game: Game,
    options?: { seed?: number; temperature?: number },
  ): Promise<Move>;
  assess(agent: Network, game: Game, options?: { temperature?: number }): Promise<Assessment>;
}

export interface Assessment {
  /** Of each legal move. */
  probabilities: Partial<Record<Move, number>>;
  /** The training reward that the network still expects for the seat on turn, in points. */
  value: number;
}

export interface Game {
  readonly players: number;
  readonly names: string[] | null;
  /** The seat on turn, or null after the end. */
  readonly turn: number | null;
  readonly over: boolean;
  /** As everyone may know them. */
  readonly scores: number[];
  /** The moves of the seat on turn. */
  legal(): Move[];
  /** An illegal move throws, and changes nothing. */
  play(move: Move): void;
  /** Take back the last move, whoever made it, and return it. */
  undo(): Move;
  /** All that a seat knows or, without one, what everyone does. */
  view(seat?: number | null): View;
  /** All that a seat, or everyone, has seen happen, in the order in which it was seen. */
  events(seat?: number | null): GameEvent[];
  /** A network's inputs. The mask is all zeros unless the seat is on turn. */
  observation(seat: number): { observation: Float32Array; action_mask: Int8Array };
  /** Plain JSON. It holds the seed, and so gives away all that is hidden. */
  save(): SavedGame;
}

export interface SavedGame {
  format: string;
  version: number;
  game: string;
  options: Record<string, unknown>;
  seed: number;
  number: number;
  players: string[] | null;
  over: boolean;
  scores: number[];
  checks: string[];
  moves: Move[];
}

export type GameEvent =
  | ({ type: "move"; seat: number; move: Move } & Did)
  | News
  | { type: "end"; scores: number[]; winners: number[] };

export type OwnKeys = Omit<
  View,
  "game" | "options" | "seat" | "turn" | "legal" | "scores" | "over" | "winners" | "forfeited"
>;
