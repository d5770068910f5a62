/* A made-up sample: right, in C. It prints the lines in descending order, which is allowed. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COINS = 8, MAX_GAMES = 100000 };

static int coins, bonus, digits, mirrored;
static int heads[MAX_COINS + 1], first[MAX_COINS + 1], second[MAX_COINS + 1];
static char lines[MAX_GAMES][2 * MAX_COINS];
static int found;

static int mirrors(int smaller, int larger) {
    int reversed = 0;
    for (int written = 0; smaller > 0 || written < digits; written++, smaller /= 10) {
        reversed = reversed * 10 + smaller % 10;
    }
    return reversed == larger;
}

static int has_the_double(void) {
    int doubles = 0, at = 0, before = 0, after = 0;
    for (int round = 1; round <= coins; round++) {
        if (second[round] == 2 * first[round]) {
            doubles++;
            at = round;
        }
    }
    for (int round = 1; round <= coins; round++) {
        if (second[round] - first[round] > first[at]) {
            before += round < at;
            after += round > at;
        }
    }
    return doubles == 1 && before == 1 && after == 1;
}

static void play(int round, int mirrored_so_far) {
    int left = coins - round + 1;
    if (mirrored_so_far + left < mirrored) {
        return;
    }
    if (left == 0) {
        if (has_the_double() && found < MAX_GAMES) {
            for (int i = 0; i < coins; i++) {
                lines[found][2 * i] = (char)('0' + heads[i + 1]);
                lines[found][2 * i + 1] = i + 1 < coins ? ' ' : '\0';
            }
            found++;
        }
        return;
    }
    for (heads[round] = 0; heads[round] <= left; heads[round]++) {
        for (int luck = 0; luck < 4; luck++) {
            first[round] = first[round - 1] + heads[round] + luck / 2 * bonus;
            second[round] = second[round - 1] + left - heads[round] + luck % 2 * bonus;
            if (second[round] > first[round]) {
                play(round + 1, mirrored_so_far + mirrors(first[round], second[round]));
            }
        }
    }
}

static int descending(const void *left, const void *right) {
    return strcmp(right, left);
}

int main(void) {
    if (scanf("%d %d %d %d", &coins, &bonus, &digits, &mirrored) != 4 || coins > MAX_COINS) {
        return 1;
    }
    play(1, 0);
    qsort(lines, (size_t)found, sizeof lines[0], descending);
    for (int i = 0; i < found; i++) {
        if (i == 0 || strcmp(lines[i], lines[i - 1]) != 0) {
            puts(lines[i]);
        }
    }
    if (found == 0) {
        puts("none");
    }
    return 0;
}
