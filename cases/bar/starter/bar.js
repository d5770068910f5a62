/** An array of each logician's answer to "Do you all want beer?"; null is "I don't know". */
function beer(wants) {
  throw new Error("write beer");
}

/** An array of "R", "B" or "?" for each logician, or null if these answers cannot happen. */
function deduce(red, blue, answers) {
  throw new Error("write deduce");
}
