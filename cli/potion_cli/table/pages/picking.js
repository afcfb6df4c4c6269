// The clicks so far towards a move. The page knows no rules: each choice lists its ways of clicking.
const SECOND_CLICKS = {
  cauldron: "a glowing cauldron",
  potion: "another potion (to mix or trade)",
  supply: "a colour in the supply",
  seat: "a team-mate's name (to give it)",
  bin: "the bin (to discard it)",
  deck: "the deck (to replace it)",
  field: "a card in the field (to swap)",
  card: "a card of yours (to swap)",
  use: "the Use button",
};

export class Picking {
  #picked = []; // elements, as two potions of one colour share their spot's name

  constructor(choices) {
    this.choices = choices;
  }

  get begun() {
    return this.#picked.length > 0;
  }

  has(spot) {
    return this.#picked.includes(spot);
  }

  // The moves that begin with these clicks, each with the clicks that it still needs.
  ways(picked = this.#picked) {
    return this.choices.flatMap((choice) => choice.clicks
      .filter((clicks) => picked.every((spot, place) => clicks[place] === spot.dataset.spot))
      .map((clicks) => ({ choice, rest: clicks.slice(picked.length) })));
  }

  // What to click next, in words.
  get next() {
    const kinds = this.ways().map(({ rest }) => SECOND_CLICKS[rest[0].split(":")[0]] ?? "something that glows");
    return new Intl.ListFormat("en", { type: "disjunction" }).format(new Set(kinds));
  }

  // Returns the move that this click completes, if any. A second click unselects.
  click(spot) {
    if (this.has(spot)) {
      const others = this.#picked.filter((other) => other !== spot);
      this.#picked = this.ways(others).length ? others : [];
      return null;
    }
    const tries = spot ? [[...this.#picked, spot], [spot]] : [];
    this.#picked = tries.find((picked) => this.ways(picked).length) ?? [];
    return this.begun ? this.ways().find((way) => !way.rest.length)?.choice : null;
  }
}
