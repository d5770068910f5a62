// A made-up sample: right, in JavaScript.

const reds = (hats) => hats.filter((hat) => hat === "R").length;

const see = (line) => [...line].map((_, person, hats) => (reds(hats.slice(0, person)) % 2 ? "R" : "B"));

function say(line) {
  const said = [];
  for (const colour of [...line].reverse()) {
    const flipped = reds(said) % 2 === 1;
    said.unshift((colour === "R") !== flipped ? "R" : "B");
  }
  return said;
}
