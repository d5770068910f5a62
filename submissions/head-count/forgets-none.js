// A made-up sample: prints nothing when no game fits.

const input = require("fs").readFileSync(0, "utf8");
const [coins, bonus, digits, mirrored] = input.trim().split(/\s+/).map(Number);
const found = new Set();

const written = (total) => String(total).padStart(digits, "0");
const mirrors = (first, second) => [...written(first)].reverse().join("") === written(second);

function hasTheDouble(game) {
  const doubles = game.filter(({ first, second }) => second === 2 * first);
  if (doubles.length !== 1) {
    return false;
  }
  const at = game.indexOf(doubles[0]);
  const larger = (rounds) => rounds.filter(({ first, second }) => second - first > doubles[0].first).length;
  return larger(game.slice(0, at)) === 1 && larger(game.slice(at + 1)) === 1;
}

function play(left, game, mirroredSoFar) {
  if (mirroredSoFar + left < mirrored) {
    return;
  }
  if (left === 0) {
    if (hasTheDouble(game)) {
      found.add(game.map(({ heads }) => heads).join(" "));
    }
    return;
  }
  const last = game[game.length - 1] ?? { first: 0, second: 0 };
  for (let heads = 0; heads <= left; heads++) {
    for (const first of [last.first + heads, last.first + heads + bonus]) {
      for (const second of [last.second + left - heads, last.second + left - heads + bonus]) {
        if (second > first) {
          play(left - 1, [...game, { heads, first, second }], mirroredSoFar + Number(mirrors(first, second)));
        }
      }
    }
  }
}

play(coins, [], 0);
found.forEach((line) => console.log(line));
