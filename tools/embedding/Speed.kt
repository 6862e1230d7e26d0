// Searches each FEN of its input, with a listener.

import chuhe.Engine
import chuhe.Game
import chuhe.Limits
import chuhe.SearchListener
import chuhe.SearchProgress

private object Deaf : SearchListener {
    override fun onProgress(progress: SearchProgress) = Unit
}

fun main() {
    val engine = Engine()
    for (fen in generateSequence(::readLine)) {
        println("bestmove " + Game(fen).use { engine.search(it, Limits(nodes = 200_000), Deaf) }.bestMove)
    }
}
