// A made-up sample: `see` keeps the hats as the bits of a long, which has room for 64.

import java.util.ArrayList;
import java.util.List;

class Hats {
    static char[] see(String line) {
        char[] inMind = new char[line.length()];
        long reds = 0;
        for (int person = 0; person < line.length(); person++) {
            inMind[person] = Long.bitCount(reds) % 2 == 1 ? 'R' : 'B';
            reds = reds << 1 | (line.charAt(person) == 'R' ? 1 : 0);
        }
        return inMind;
    }

    static List<String> say(List<String> line) {
        List<String> said = new ArrayList<>();
        boolean flipped = false;
        for (int person = line.size() - 1; person >= 0; person--) {
            boolean saysRed = line.get(person).equals("R") != flipped;
            said.add(0, saysRed ? "R" : "B");
            flipped ^= saysRed;
        }
        return said;
    }
}
