// A made-up sample: right. A way of handing out the hats is a number with a bit set for each red hat.

import java.util.HashSet;
import java.util.Set;

class Bar {
    static Boolean[] beer(boolean[] wants) {
        Boolean[] answers = new Boolean[wants.length];
        boolean allSoFar = true;
        for (int turn = 0; turn < wants.length; turn++) {
            allSoFar &= wants[turn];
            if (!allSoFar || turn == wants.length - 1) {
                answers[turn] = allSoFar;
            }
        }
        return answers;
    }

    static char[] deduce(int red, int blue, boolean[] answers) {
        Set<Integer> ways = new HashSet<>();
        for (int way = 0; way < 1 << answers.length; way++) {
            if (Integer.bitCount(way) <= red && answers.length - Integer.bitCount(way) <= blue) {
                ways.add(way);
            }
        }
        for (int turn = 0; turn < answers.length; turn++) {
            Set<Integer> left = new HashSet<>();
            for (int way : ways) {
                boolean knows = !ways.contains(way ^ (1 << turn));
                if (knows == answers[turn]) {
                    left.add(way);
                }
            }
            ways = left;
        }
        if (ways.isEmpty()) {
            return null;
        }
        char[] hats = new char[answers.length];
        for (int way : ways) {
            for (int seat = 0; seat < hats.length; seat++) {
                char hat = (way >> seat & 1) == 1 ? 'R' : 'B';
                hats[seat] = hats[seat] == 0 || hats[seat] == hat ? hat : '?';
            }
        }
        return hats;
    }
}
