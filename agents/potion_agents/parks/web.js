// The own keys of a view of Parks & Potions, as potion_envs/parks/view/describe.py gives them.
// A list of names has no entry for NONE, so `?? null` puts that into words.
function describe(game, viewer, { manifest: { constants }, exports: rules }) {
  const { COLOURS, SYMBOLS, ABILITIES, PHASES, LOSSES, CHALLENGES, RANKS, BIOMES, CARDS } =
    constants;
  const { BITS, NONE, READY, ACTIVE, SOLO, COOP, GATHERING, PAYING, SWAPPING, USED_UP } = constants;
  const orNull = (number) => (number === NONE ? null : number);
  const card = (number) =>
    number === NONE ? null : { ...CARDS[number], potions: [...CARDS[number].potions] };
  const count = (potions, colour) => Math.floor(potions / 2 ** (BITS * colour)) % 2 ** BITS;
  const colours = (potions) =>
    COLOURS.flatMap((name, colour) => Array(count(potions, colour)).fill(name));
  const owners = game.completed_by;
  const completedBy = (owner) =>
    CARDS.filter((_, n) => owners[n] === owner).map(({ name }) => name);

  const describeKit = (seat, kit) => ({
    potions: colours(kit.potions),
    limit: rules.limit_with(seat.inventory, seat.ability, kit.ability_state === ACTIVE),
    extracts: kit.extracts,
    ability: ABILITIES[seat.ability] ?? null,
    ability_used: kit.ability_state !== READY,
    ability_active: kit.ability_state === ACTIVE,
    ability_colour: COLOURS[kit.ability_colour] ?? null,
  });

  function kitSeen(number, by) {
    const { kit, shown } = game.seats[number];
    return rules.kit_seen(game.address, number, by ?? NONE) === kit.address ? kit : shown;
  }

  // What the others see of the viewer, if that is not the truth.
  function describeShown() {
    const own = game.seats[viewer];
    const [truth, shown] = [own.kit, kitSeen(viewer, null)].map((kit) => describeKit(own, kit));
    return same(truth, shown) ? null : shown;
  }

  function describeSeat(seat, number) {
    const secret = number !== viewer && rules.is_simultaneous(game.address);
    const kit = kitSeen(number, viewer);
    const scored = (points) => (game.mode === COOP ? 0 : points);
    return {
      ...describeKit(seat, kit),
      hand: seat.hand.map(card),
      held_over: seat.held_over.map(Boolean),
      passing: secret ? null : orNull(seat.passing),
      acted: seat.acted && !secret,
      completed: completedBy(number),
      animals: seat.animals.slice(0, game.biomes),
      experiment_value: seat.experiment_value,
      parts: {
        animals: scored(seat.animal_points),
        sets: scored(rules.set_bonus(game.address, seat.address)),
        biomes: scored(rules.biome_bonus(game.address, seat.address)),
        experiments: scored(rules.experiment_points(seat.address, kit.address)),
      },
      urgent: seat.urgent.map(Boolean),
      visiting: orNull(seat.visiting),
      gifts: seat.gifts,
    };
  }

  const payment = () => ({
    owner: game.target_seat === constants.CRITICAL_ROW ? null : game.target_seat,
    slot: game.target_slot,
    paid: colours(game.paid),
  });
  const swap = () => ({ receiver: game.target_seat, colour: COLOURS[game.gift] });
  const coop = () => ({
    critical: game.critical.slice(0, game.critical_count).map((animal, place) => ({
      animal: card(animal),
      experiment: card(game.critical_remedy[place]),
    })),
    pile_sizes: game.pile_sizes,
    experiments_left: game.remedy_count,
    experiments_used: completedBy(USED_UP),
    loss: LOSSES[game.loss] ?? null,
  });
  const solo = () => ({
    discarded: game.discarded,
    replaced: game.replaced,
    bottled: game.bottled,
    rank: game.over
      ? RANKS[Math.max(...Object.keys(RANKS).filter((n) => n <= game.scores[0]))]
      : null,
    challenges: CHALLENGES.filter((_, bit) => (game.challenges_met >> bit) & 1),
  });

  const seats = game.seats.slice(0, game.players).map(describeSeat);
  const rolled = game.phase === GATHERING;
  // One's own score is never hidden, though the others learn it only at the roll's end.
  const scores = seats.map(({ parts }) => Object.values(parts).reduce((sum, part) => sum + part));
  return {
    day: game.day,
    days: game.days,
    phase: PHASES[game.phase],
    first: game.first,
    roll: game.roll,
    biomes: [...BIOMES],
    seats,
    field: game.field.map(card),
    deck_size: game.deck_size,
    under_deck: game.deck
      .slice(0, game.known_bottom)
      .map((number) => CARDS[number].name)
      .reverse(),
    may_clear: game.may_clear,
    shown: viewer === null ? null : describeShown(),
    dice: rolled ? game.dice.map((face) => SYMBOLS[face]) : [],
    pot: colours(game.pot),
    pick: game.pick,
    taken: rolled && viewer !== game.turn ? null : (COLOURS[game.taken] ?? null),
    payment: game.phase === PAYING ? payment() : null,
    swap: game.phase === SWAPPING ? swap() : null,
    coop: game.mode === COOP ? coop() : null,
    solo: game.mode === SOLO ? solo() : null,
    ...(game.mode !== COOP && { scores }),
  };
}

function report(before, move, after, { state, manifest, exports: rules }) {
  const { verb, card: slot, place, steps, ingredients } = manifest.parts[move];
  const [old, now] = [before, after].map(({ seats }) => seats[before.seat]);
  const names = (cards) => cards.flatMap((card) => card?.name ?? []);
  const owner = before.seats[(before.seat + (steps ?? 0)) % before.seats.length];
  const named = { "take field": before.field[place], rescue: before.coop?.critical[place]?.animal };
  const fromDeck = ["draw", "replace"].includes(verb);
  const did = {
    card: (named[verb] ?? owner.hand[slot])?.name ?? null,
    drawn: fromDeck ? without(names(now.hand), names(old.hand))[0] : null,
    completed: without(now.completed, old.completed)[0] ?? null,
    spent: ingredients.length ? ingredients : without(old.potions, now.potions),
  };
  const moved = ["day", "roll", "phase"].some((key) => before[key] !== after[key]);
  const news = [];
  const dayOver = after.over || after.phase === "refresh" || after.day > before.day;
  if (dayOver && before.phase !== "refresh") {
    const ill = ({ coop }) => names(coop?.critical.map(({ animal }) => animal) ?? []);
    const critical = without(ill(after), ill(before));
    news.push({ type: "day", day: before.day, scores: after.scores, critical });
  }
  if (moved && ["gather", "draft"].includes(after.phase)) {
    const { day, roll, dice, pot } = after;
    news.push({ type: "roll", day, roll, dice, pot });
  }
  return { did, secret: !moved && Boolean(rules.is_simultaneous(state.address)), news };
}

// What is left of a list, once one item is taken out for each of the others.
function without(items, others) {
  const left = [...items];
  for (const item of others) if (left.includes(item)) left.splice(left.indexOf(item), 1);
  return left;
}
