public class DistinctHats {
    /**
     * One logician's guess: a colour from 0 to colours - 1 that nobody has said.
     *
     * @param seen the hats in front, front first
     * @param heard the guesses so far, in the order spoken
     */
    static int guess(int[] seen, int[] heard, int colours) {
        throw new UnsupportedOperationException("write guess");
    }
}
