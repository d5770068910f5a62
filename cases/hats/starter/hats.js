// A line is a string or an array of the letters "R" and "B". Both functions return an array.

/** The colour that each person has in mind, given the hats: "RBRRB" gives B, R, R, B, R. */
function see(line) {
  throw new Error("write see");
}

/** What each person says, given the colours in mind: "BRRBR" gives R, B, R, R, R. */
function say(line) {
  throw new Error("write say");
}
