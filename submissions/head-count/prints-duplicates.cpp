// A made-up sample: prints a line for every game, so games that differ only in bonuses repeat one.

#include <cstdio>
#include <vector>

struct Round {
    int heads, first, second;
};

int bonus, digits, mirrored;
std::vector<Round> game;
bool found = false;

bool mirrors(int smaller, int larger) {
    int reversed = 0;
    for (int written = 0; smaller > 0 || written < digits; written++, smaller /= 10) {
        reversed = reversed * 10 + smaller % 10;
    }
    return reversed == larger;
}

bool has_the_double() {
    const Round *at = nullptr;
    for (const Round &round : game) {
        if (round.second == 2 * round.first) {
            if (at) return false;
            at = &round;
        }
    }
    if (!at) return false;
    int before = 0, after = 0;
    for (const Round &round : game) {
        if (round.second - round.first > at->first) (&round < at ? before : after)++;
    }
    return before == 1 && after == 1;
}

void play(int coins, Round last, int mirrored_so_far) {
    if (mirrored_so_far + coins < mirrored) return;
    if (coins == 0) {
        if (!has_the_double()) return;
        found = true;
        for (const Round &round : game) std::printf("%d ", round.heads);
        std::puts("");
        return;
    }
    for (int heads = 0; heads <= coins; heads++) {
        for (int luck = 0; luck < 4; luck++) {
            Round next{heads, last.first + heads + luck / 2 * bonus, last.second + coins - heads + luck % 2 * bonus};
            if (next.second <= next.first) continue;
            game.push_back(next);
            play(coins - 1, next, mirrored_so_far + mirrors(next.first, next.second));
            game.pop_back();
        }
    }
}

int main() {
    int coins;
    if (std::scanf("%d %d %d %d", &coins, &bonus, &digits, &mirrored) != 4) return 1;
    play(coins, {0, 0, 0}, 0);
    if (!found) std::puts("none");
}
