import chuhe.jni.Engine;
import chuhe.jni.Game;
import chuhe.jni.Limits;
import java.util.Scanner;

/** Searches each FEN of its input, with a listener. */
final class Speed {
  private Speed() {}

  public static void main(String[] arguments) throws InterruptedException {
    try (Engine engine = new Engine();
        Scanner input = new Scanner(System.in)) {
      while (input.hasNextLine()) {
        try (Game game = new Game(input.nextLine())) {
          Limits limits = new Limits().nodes(200_000);
          System.out.println("bestmove " + engine.search(game, limits, line -> {}).bestMove);
        }
      }
    }
  }
}
