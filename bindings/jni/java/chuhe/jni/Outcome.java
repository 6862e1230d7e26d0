package chuhe.jni;

import java.util.List;

/** How a game ended. */
public final class Outcome {
  /** Why a game is over. Later versions may add reasons. */
  public enum Reason {
    CHECKMATE,
    /** The loser has no legal move, though not in check. */
    STALEMATE,
    PERPETUAL_CHECK,
    PERPETUAL_CHASE,
    /** A position stands for the third time, and neither side is more at fault. */
    REPETITION,
    /** Too many moves went by without a capture. */
    MOVE_LIMIT,
    /** Neither side has a chariot, cannon, horse or pawn. */
    NO_ATTACKERS,
    /** A reason that has no constant of its own. */
    OTHER
  }

  /** Null in a draw. */
  public final Side winner;

  public final Reason reason;

  Outcome(List<String> words) {
    winner = Words.named(Side.class, words.get(0), null);
    reason = Words.named(Reason.class, words.get(1), Reason.OTHER);
  }
}
