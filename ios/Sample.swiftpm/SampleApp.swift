import Chuhe
import SwiftUI

@main
struct SampleApp: App {
  var body: some Scene {
    WindowGroup { MatchView() }
  }
}

struct MatchView: View {
  @Environment(\.scenePhase) private var phase
  @State private var match: Match?
  @State private var picture = Picture()
  @State private var isChoosingNet = false

  var body: some View {
    VStack {
      Text(picture.status)
      VStack(spacing: 0) {
        ForEach((0..<10).reversed(), id: \.self) { rank in
          HStack(spacing: 0) {
            ForEach(Array("abcdefghi"), id: \.self) { file in point("\(file)\(rank)") }
          }
        }
      }
      .aspectRatio(0.9, contentMode: .fit)
      HStack(spacing: 24) {
        Button("New game") { match?.restart() }
        Button("Open a net") { isChoosingNet = true }
        Button("Built-in net") { match?.useNet(nil) }
      }
    }
    .padding()
    .onAppear {
      match = try? Match(limits: Limits(moveTimeMs: 1000)) { picture = $0 }
      match?.resume()
    }
    .onChange(of: phase) { now in
      if now == .background { match?.pause() } else { match?.resume() }
    }
    .fileImporter(isPresented: $isChoosingNet, allowedContentTypes: [.data]) { choice in
      guard let file = try? choice.get(), file.startAccessingSecurityScopedResource() else { return }
      match?.useNet(file)
      file.stopAccessingSecurityScopedResource()
    }
  }

  private func point(_ square: String) -> some View {
    ZStack {
      Color.gray.frame(width: 1)
      Color.gray.frame(height: 1)
      if let piece = picture.pieces.first(where: { $0.square == square }) {
        Circle().fill(square == picture.selected ? Color.yellow : Color(red: 0.94, green: 0.86, blue: 0.7))
        Text(name(of: piece)).font(.title2).foregroundColor(piece.side == .red ? .red : .black)
      }
    }
    .contentShape(Rectangle())
    .onTapGesture { match?.tap(square) }
  }

  private func name(of piece: Piece) -> String {
    let kinds: [PieceKind] = [.king, .advisor, .elephant, .horse, .chariot, .cannon, .pawn]
    let names = Array(piece.side == .red ? "帅仕相马车炮兵" : "将士象马车炮卒")
    return String(names[kinds.firstIndex(of: piece.kind) ?? 0])
  }
}
