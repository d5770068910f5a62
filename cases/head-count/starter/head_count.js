const input = require("fs").readFileSync(0, "utf8");
const [coins, bonus, digits, mirrored] = input.trim().split(/\s+/).map(Number);

// Print the heads per round of every game that fits, one line each, or "none".
console.log("to do:", coins, bonus, digits, mirrored);
