#include <stdio.h>

int main(void) {
    int coins, bonus, digits, mirrored;
    if (scanf("%d %d %d %d", &coins, &bonus, &digits, &mirrored) != 4) {
        return 1;
    }
    /* Print the heads per round of every game that fits, one line each, or "none". */
    printf("to do: %d %d %d %d\n", coins, bonus, digits, mirrored);
    return 0;
}
