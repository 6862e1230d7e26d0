package chuhe.sample

import android.app.Activity
import android.app.AlertDialog
import android.os.Bundle
import android.widget.Button
import android.widget.LinearLayout
import android.widget.TextView
import chuhe.Limits
import kotlinx.coroutines.MainScope

class MainActivity : Activity() {
    private lateinit var match: Match

    override fun onCreate(state: Bundle?) {
        super.onCreate(state)
        val status = TextView(this)
        val board = BoardView(this) { match.tap(it) }
        match =
            Match(MainScope(), Limits(moveTimeMs = 1000)) {
                board.picture = it
                status.text = it.status
            }
        val column = LinearLayout(this)
        column.orientation = LinearLayout.VERTICAL
        column.fitsSystemWindows = true
        column.addView(status)
        column.addView(board, LinearLayout.LayoutParams(LinearLayout.LayoutParams.MATCH_PARENT, 0, 1f))
        column.addView(button("Switch net", ::chooseNet))
        column.addView(button("New game", match::restart))
        setContentView(column)
    }

    override fun onStart() {
        super.onStart()
        match.resume()
    }

    override fun onStop() {
        match.pause()
        super.onStop()
    }

    override fun onDestroy() {
        match.close()
        super.onDestroy()
    }

    private fun button(
        label: String,
        action: () -> Unit,
    ) = Button(this).apply {
        text = label
        setOnClickListener { action() }
    }

    private fun chooseNet() {
        val files = assets.list("").orEmpty().filter { it.endsWith(".nnue") }
        AlertDialog
            .Builder(this)
            .setItems((listOf("Built-in net", "Classical evaluation") + files).toTypedArray()) { _, index ->
                match.useClassicalEvaluation(index == 1)
                match.useNet(files.getOrNull(index - 2)?.let { name -> assets.open(name).use { it.readBytes() } })
            }.show()
    }
}
