export type Colour = "red" | "blue" | "yellow";
export type Pile = Record<Colour | "poison", number>;

export interface OwnKeys {
  round: number;
  rounds: number;
  limit: number;
  dealer: number;
  hand: string[] | null;
  hand_sizes: number[];
  cauldrons: { colour: Colour | null; total: number; cards: string[] }[];
  captured: Pile[];
  unseen: string[];
  last_captured: Pile[] | null;
  plays: [seat: number, move: string][];
}
