// A made-up right answer.
public class Hats {
    static char[] see(char[] line) {
        char[] minds = new char[line.length];
        boolean odd = false;
        for (int i = 0; i < line.length; i++) {
            minds[i] = odd ? 'R' : 'B';
            odd ^= line[i] == 'R';
        }
        return minds;
    }

    static char[] say(char[] line) {
        char[] said = new char[line.length];
        boolean flipped = false;
        for (int i = line.length - 1; i >= 0; i--) {
            said[i] = flipped ^ line[i] == 'R' ? 'R' : 'B';
            flipped ^= said[i] == 'R';
        }
        return said;
    }

    public static void main(String[] args) {
        System.out.println(say(see("RBRRB".toCharArray())));
    }
}
