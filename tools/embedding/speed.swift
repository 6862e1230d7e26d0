// Searches each FEN of its input, with a listener.
import Chuhe
import Foundation

let engine = try Engine()
while let fen = readLine() {
  let result = try await engine.searchAsync(game: Game(fen: fen), limits: Limits(nodes: 200_000)) { _ in }
  FileHandle.standardOutput.write(Data("bestmove \(result.bestMove ?? "")\n".utf8))
}
