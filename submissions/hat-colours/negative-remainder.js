// A made-up sample: the plan is sound, but in JavaScript -1 % 2 is -1, which is no colour.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function guess(seen, heard, colours) {
  if (heard.length === 0) {
    return sum(seen) % colours;
  }
  return (heard[0] - sum(heard.slice(1)) - sum(seen)) % colours;
}
