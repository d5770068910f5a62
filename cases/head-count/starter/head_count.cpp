#include <iostream>

int main() {
    int coins, bonus, digits, mirrored;
    std::cin >> coins >> bonus >> digits >> mirrored;
    // Print the heads per round of every game that fits, one line each, or "none".
    std::cout << "to do: " << coins << ' ' << bonus << ' ' << digits << ' ' << mirrored << '\n';
}
