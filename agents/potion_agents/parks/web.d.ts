export type View = Described;
export type Card = NonNullable<View["field"][number]>;
export type Kit = NonNullable<View["shown"]>;
export type Seat = View["seats"][number];

export interface Did {
  /** The name of the card that the move points at. In a swap, it is the seat's own. */
  card: string | null;
  /** The name of the card that came from the deck. */
  drawn: string | null;
  /** The name of the card that this move finished paying for. */
  completed: string | null;
  /** The potions that left the seat's inventory. */
  spent: Kit["potions"];
}

export type News =
  | { type: "roll"; day: number; roll: number; dice: View["dice"]; pot: View["pot"] }
  /** A day's healing is over. `critical` names the animals that have now turned CRITICAL. */
  | { type: "day"; day: number; scores: number[]; critical: string[] };
