/** Load the engine and the agents: from beside index.js, or from a folder's URL, which ends in "/". */
export function load(folder?: string | URL): Promise<Zoo>;

export interface Zoo {
  title: string;
  /** The name of each action, in the order of a mask or of a network's logits. */
  moves: string[];
  agents: string[];
  tableSizes: number[];
  /** Deal the game of Python's `reset(seed=seed)`, or go on with a saved one. */
  newGame(options?: { seed?: number; players?: number } | SavedGame): Game;
  /** The agent's move for the seat on turn. It is not played. `seed` is the agent's own. */
  choose(agent: string, game: Game, options?: { seed?: number }): Promise<string>;
}

export interface Game {
  readonly players: number;
  /** The seat on turn, or null after the end. */
  readonly turn: number | null;
  readonly over: boolean;
  /** As everyone may know them. */
  readonly scores: number[];
  /** The moves of the seat on turn. */
  legal(): string[];
  /** An illegal move throws, and changes nothing. */
  play(move: string): void;
  /** All that a seat knows or, without one, what everyone does. */
  view(seat?: number | null): View;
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
  moves: string[];
}

export interface View extends OwnKeys {
  game: string;
  options: { players: number } & Record<string, unknown>;
  seat: number | null;
  turn: number | null;
  legal: string[];
  scores: number[];
  over: boolean;
  winners: number[];
  forfeited: null;
}
