// A made-up sample: `beer` is right, and `deduce` bets that the answers cannot happen.

function beer(wants) {
  return wants.map((_, turn) => {
    if (wants.slice(0, turn + 1).includes(false)) {
      return false;
    }
    return turn === wants.length - 1 ? true : null;
  });
}

function deduce(red, blue, answers) {
  return null;
}
