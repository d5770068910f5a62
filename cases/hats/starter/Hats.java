public class Hats {
    /** The colour that each person has in mind, given the hats: "RBRRB" gives B, R, R, B, R. */
    static char[] see(String line) {
        throw new UnsupportedOperationException("write see");
    }

    /** What each person says, given the colours in mind: "BRRBR" gives R, B, R, R, R. */
    static char[] say(String line) {
        throw new UnsupportedOperationException("write say");
    }
}
