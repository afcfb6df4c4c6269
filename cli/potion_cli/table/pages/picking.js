// The clicks so far towards a move. The page knows no rules: each choice lists its ways of clicking.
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
