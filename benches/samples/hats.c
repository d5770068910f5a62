// A made-up right answer: reads lines of "see RBR" or "say RBR".
#include <stdio.h>
#include <string.h>

int main(void) {
    char function[4], line[101];
    while (scanf("%3s %100s", function, line) == 2) {
        int length = strlen(line), odd = 0, is_see = function[1] == 'e';
        for (int step = 0; step < length; step++) {
            char *hat = &line[is_see ? step : length - 1 - step];
            int red = *hat == 'R';
            *hat = (is_see ? odd : odd ^ red) ? 'R' : 'B';
            odd ^= is_see ? red : *hat == 'R';
        }
        puts(line);
    }
}
