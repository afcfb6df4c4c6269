export interface Card {
  name: string;
  kind: "animal" | "experiment";
  biome: string | null;
  points: number;
  extract: boolean;
  potions: string[];
}

export interface Kit {
  potions: string[];
  limit: number;
  extracts: number;
  ability: string | null;
  ability_used: boolean;
  ability_active: boolean;
  ability_colour: string | null;
}

export interface Seat extends Kit {
  hand: (Card | null)[];
  held_over: boolean[];
  passing: number | null;
  acted: boolean;
  completed: string[];
  animals: number[];
  experiment_value: number;
  parts: { animals: number; sets: number; biomes: number; experiments: number };
  urgent: boolean[];
  visiting: number | null;
  gifts: number;
}

export interface OwnKeys {
  day: number;
  days: number;
  phase: "setup" | "gather" | "draft" | "visit" | "heal" | "pay" | "swap" | "refresh";
  first: number;
  roll: number;
  biomes: string[];
  seats: Seat[];
  field: (Card | null)[];
  deck_size: number;
  under_deck: string[];
  may_clear: boolean;
  shown: Kit | null;
  dice: string[];
  pot: string[];
  pick: number;
  taken: string | null;
  payment: { owner: number | null; slot: number; paid: string[] } | null;
  swap: { receiver: number; colour: string } | null;
  coop: {
    critical: { animal: Card; experiment: Card | null }[];
    pile_sizes: number[];
    experiments_left: number;
    experiments_used: string[];
    loss: string | null;
  } | null;
  solo: {
    discarded: boolean;
    replaced: boolean;
    bottled: boolean;
    rank: string | null;
    challenges: string[];
  } | null;
}
