export interface View extends Described {
  plays: NonNullable<Described["plays"]>;
  cauldrons: Array<Described["cauldrons"][number] & { colour: Colour | null }>;
}
export type Pile = View["captured"][number];
export type Colour = Exclude<keyof Pile, "poison">;

export interface Did {
  /** The cards that the move took out of its cauldron. */
  captured: View["unseen"];
}

/** A round is scored. Each list is by seat. */
export interface News {
  type: "round";
  round: number;
  captured: Pile[];
  immune: Colour[][];
  penalties: number[];
  scores: number[];
}
