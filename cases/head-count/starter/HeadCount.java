import java.util.Scanner;

public class HeadCount {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int coins = input.nextInt();
        int bonus = input.nextInt();
        int digits = input.nextInt();
        int mirrored = input.nextInt();
        // Print the heads per round of every game that fits, one line each, or "none".
        System.out.println("to do: " + coins + " " + bonus + " " + digits + " " + mirrored);
    }
}
