// Searches each FEN of its input, with a listener.
#include <iostream>

#include <chuhe.hpp>

int main() try {
    chuhe::Engine engine;
    for (std::string fen; std::getline(std::cin, fen);) {
        const auto result = engine.search(chuhe::Game(fen), chuhe::Limits().nodes(200000), [](const auto &) {});
        std::cout << "bestmove " << result.best_move.text << '\n' << std::flush;
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
