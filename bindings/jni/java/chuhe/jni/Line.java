package chuhe.jni;

import java.nio.LongBuffer;
import java.util.List;

/** One line of play, partway through a search or at its end. */
public final class Line {
  /** How a score relates to the true value. */
  public enum Bound {
    EXACT,
    /** The true value is at least the score. */
    LOWER,
    /** The true value is at most the score. */
    UPPER
  }

  /** Its place among the MultiPV lines, from 1 for the best. */
  public final int rank;

  /** In plies. */
  public final int depth;

  /** The deepest ply that the search reached. */
  public final int selectiveDepth;

  /**
   * For the side to move, in centipawns: a horse or cannon is about 400. For a mate, the moves to a forced
   * end: above zero a win, and otherwise a loss.
   */
  public final int score;

  public final boolean isMate;
  public final Bound bound;

  /** The chance of a win, in thousandths. */
  public final int win;

  public final int draw;
  public final int loss;

  /** Positions that the whole search has visited. */
  public final long nodes;

  /** Microseconds since the search was asked for. */
  public final long elapsedUs;

  /** There is at least one. */
  public final List<String> moves;

  Line(long[] numbers, String moveTexts) {
    LongBuffer next = LongBuffer.wrap(numbers);
    rank = (int) next.get();
    depth = (int) next.get();
    selectiveDepth = (int) next.get();
    score = (int) next.get();
    isMate = next.get() != 0;
    bound = Bound.values()[(int) next.get()];
    win = (int) next.get();
    draw = (int) next.get();
    loss = (int) next.get();
    nodes = next.get();
    elapsedUs = next.get();
    moves = Words.split(moveTexts);
  }
}
