extension Engine {
  /// Searches a copy of the game. Cancelling the task stops the search, and this throws `CancellationError`.
  ///
  /// `onProgress` runs on the engine's thread. If it throws, the search stops with a `Listener` error.
  public func searchAsync(
    game: Game, limits: Limits, onProgress: (@Sendable (SearchProgress) throws -> Void)? = nil
  ) async throws -> SearchResult {
    try Task.checkCancellation()
    let search = try startSearch(game: game, limits: limits, listener: onProgress.map(ClosureListener.init))
    let result = try await withTaskCancellationHandler {
      try await search.resultAsync()
    } onCancel: {
      search.stop()
    }
    try Task.checkCancellation()
    return result
  }
}

private final class ClosureListener: SearchListener {
  private let closure: @Sendable (SearchProgress) throws -> Void

  init(_ closure: @escaping @Sendable (SearchProgress) throws -> Void) {
    self.closure = closure
  }

  func onProgress(progress: SearchProgress) throws {
    try closure(progress)
  }
}
