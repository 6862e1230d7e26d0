package chuhe.jni;

import java.util.Collections;
import java.util.List;

/** What a search found. */
public final class SearchResult {
  /** The best lines, best first. There are none if there was no move to choose. */
  public final List<Line> lines;

  /** The move to play, or null if there was none to choose. */
  public final String bestMove;

  /** The reply that the engine expects, or null. */
  public final String ponderMove;

  SearchResult(List<Line> lines) {
    List<String> moves = lines.isEmpty() ? Collections.emptyList() : lines.get(0).moves;
    this.lines = Collections.unmodifiableList(lines);
    bestMove = moves.isEmpty() ? null : moves.get(0);
    ponderMove = moves.size() < 2 ? null : moves.get(1);
  }
}
