// Poison's own keys of a view, as `describe` in potion_envs/poison/view.py gives them.
function describe(game, seat, { manifest: { constants, moves } }) {
  const { CARD_NAMES, SUIT_NAMES, COLOURLESS } = constants;
  const cards = (counts) => counts.flatMap((copies, kind) => Array(copies).fill(CARD_NAMES[kind]));
  const pile = (counts) => Object.fromEntries(SUIT_NAMES.map((name, suit) => [name, counts[suit]]));
  const piles = (seats) => seats.slice(0, game.players).map(pile);
  const hand = seat === null ? null : game.hands[seat];
  const scored = game.round > 0 || game.over;
  return {
    round: game.round,
    rounds: game.rounds,
    limit: game.cauldrons[0].limit,
    dealer: game.dealer,
    hand: hand && cards(hand),
    hand_sizes: game.hand_sizes.slice(0, game.players),
    cauldrons: game.cauldrons.map((cauldron) => ({
      colour: cauldron.colour === COLOURLESS ? null : SUIT_NAMES[cauldron.colour],
      total: cauldron.total,
      cards: cauldron.pile.slice(0, cauldron.size).map((kind) => CARD_NAMES[kind]),
    })),
    captured: piles(game.captured),
    unseen: cards(game.unplayed.map((copies, kind) => copies - (hand ? hand[kind] : 0))),
    last_captured: scored ? piles(game.last_captured) : null,
    plays: game.plays
      .slice(0, game.played)
      .map((action, place) => [(game.dealer + 1 + place) % game.players, moves[action]]),
  };
}

function report(before, move, after, { state, manifest, exports: rules }) {
  const captures = rules.put_card(state.address, manifest.moves.indexOf(move));
  const did = { captured: captures ? before.cauldrons[manifest.parts[move].place].cards : [] };
  if (after.round === before.round && !after.over) return { did, news: [] };
  const { round } = before;
  const { last_captured: captured, scores } = after;
  const colours = manifest.constants.SUIT_NAMES.slice(0, -1);
  const immune = scores.map((_, seat) =>
    colours.filter((_, colour) => rules.is_immune(state.address, seat, colour)),
  );
  const penalties = scores.map((score, seat) => before.scores[seat] - score);
  return { did, news: [{ type: "round", round, captured, immune, penalties, scores }] };
}
