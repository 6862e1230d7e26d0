import Chuhe
import Foundation

/// All that the screen shows.
struct Picture {
  var pieces: [Piece] = []
  var selected: String?
  var status = ""
}

/// A game in which the user plays red against the engine.
@MainActor
final class Match {
  private let engine: Engine
  private let game: Game
  private let limits: Limits
  private let show: (Picture) -> Void
  private var selected: String?
  private var thinking: Task<Void, Never>?

  init(limits: Limits, show: @escaping (Picture) -> Void) throws {
    (engine, game) = try (Engine(), Game())
    (self.limits, self.show) = (limits, show)
  }

  /// Selects a piece, or moves the selected one to this square, such as "e2".
  func tap(_ square: String) {
    guard game.sideToMove() == .red, game.outcome() == nil else { return }
    interrupt {
      let moves = game.legalMoves()
      if let from = selected, moves.contains(from + square) { try game.play(move: from + square) }
      selected = moves.contains { $0.hasPrefix(square) } ? square : nil
    }
  }

  /// Switches to the net in a file, or with nil to the built-in one. A bad net leaves the old one in use.
  func useNet(_ file: URL?) {
    interrupt { try engine.setNet(net: file.map { try Net.fromFile(path: $0.path) } ?? Net.builtIn()) }
  }

  func restart() {
    interrupt {
      while game.undo() != nil {}
      selected = nil
      try engine.newGame()
    }
  }

  /// For the background: uses no CPU and little memory until `resume`.
  func pause() {
    stopThinking()
    try? engine.releaseMemory()
  }

  /// Shows the game, and lets the engine move if it is its turn.
  func resume(problem: String? = nil) {
    let outcome = game.outcome()
    let isEnginesTurn = outcome == nil && game.sideToMove() == .black
    let verdict = outcome.map { "\($0.winner.map { "\($0)" } ?? "nobody") wins: \($0.reason)" }
    let status = problem ?? verdict ?? (isEnginesTurn ? "Thinking" : "Your move")
    show(Picture(pieces: game.pieces(), selected: selected, status: status))
    guard isEnginesTurn, thinking == nil else { return }
    thinking = Task {
      let result = try? await engine.searchAsync(game: game, limits: limits)
      if !Task.isCancelled, let move = result?.bestMove { interrupt { try game.play(move: move) } }
    }
  }

  private func stopThinking() {
    thinking?.cancel()
    thinking = nil
  }

  private func interrupt(_ change: () throws -> Void) {
    stopThinking()
    do {
      try change()
      resume()
    } catch {
      resume(problem: error.localizedDescription)
    }
  }
}
