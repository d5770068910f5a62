// A made-up sample: right. Everything seen, heard and said adds up to one less than a multiple of
// the number of colours.

import java.util.Arrays;

class HatColours {
    static int guess(int[] seen, int[] heard, int colours) {
        int known = Arrays.stream(seen).sum() + Arrays.stream(heard).sum();
        return colours - 1 - known % colours;
    }
}
