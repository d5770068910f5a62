/**
 * One logician's guess: a colour from 0 to colours - 1 that nobody has said.
 *
 * `seen` is an array of the hats in front, front first; `heard` of the guesses so far, in the order spoken.
 */
function guess(seen, heard, colours) {
  throw new Error("write guess");
}
