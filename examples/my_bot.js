// A Poison bot for: potions eval poison "exec:node examples/my_bot.js"
// Each line in is {"id", "view", "seed"}, and each line out is {"id", "move"}.
const lines = require("node:readline").createInterface({ input: process.stdin });

function choose(view) {
  // A move is named like "red 5 in 2". Play the highest card that overflows no cauldron.
  const value = (move) => Number(move.match(/\d+/)[0]);
  const fits = (move) => view.cauldrons[move.at(-1)].total + value(move) <= view.limit;
  return view.legal.filter(fits).sort((a, b) => value(b) - value(a))[0] ?? view.legal[0];
}

lines.on("line", (line) => {
  const { id, view } = JSON.parse(line);
  console.log(JSON.stringify({ id, move: choose(view) }));
});
