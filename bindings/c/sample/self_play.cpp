// Two engines with different evaluations play a game.
#include <iostream>

#include <chuhe.hpp>

int main() try {
    chuhe::Engine red;
    chuhe::Engine black = red.sibling();
    black.set_option("Use NNUE", "false");

    chuhe::Game game;
    while (game.outcome().reason == CHUHE_ONGOING) {
        chuhe::Engine &mover = game.board().side_to_move == CHUHE_RED ? red : black;
        const chuhe::Move move = mover.search(game, chuhe::Limits().nodes(2000)).best_move;
        std::cout << move.text << ' ';
        game.play(move);
    }
    const chuhe_color winner = game.outcome().winner;
    std::cout << "\nwinner: " << (winner == CHUHE_RED ? "red" : winner == CHUHE_BLACK ? "black" : "nobody") << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
