// A made-up sample: never repeats a colour, but passes nothing on.

function guess(seen, heard, colours) {
  let colour = colours - 1;
  while (seen.includes(colour) || heard.includes(colour)) {
    colour -= 1;
  }
  return colour;
}
