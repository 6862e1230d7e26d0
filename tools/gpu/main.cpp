// Searches many positions at once for the lab's self-play, or trains a net. `tools/gpu/README.md` gives the messages.

#include <cstdio>
#include <future>
#include <optional>

#include "trainer.h"

enum Message : u32 { SEATS, POLICY, NET, SEARCH, PLAN, VALUES, SAMPLES, STEPS };

constexpr u32 MAX_MESSAGE_BYTES = 32 << 20;

template <class T> std::vector<T> read_all(u32 bytes) {
    if (bytes == 0 || bytes > MAX_MESSAGE_BYTES || bytes % sizeof(T) != 0)
        throw std::runtime_error("a message has a wrong length");
    std::vector<T> items(bytes / sizeof(T));
    if (std::fread(items.data(), bytes, 1, stdin) != 1) throw std::runtime_error("a message is cut short");
    return items;
}

template <class T> void write_all(const std::vector<T>& items) {
    if (std::fwrite(items.data(), sizeof(T), items.size(), stdout) != items.size() || std::fflush(stdout) != 0)
        throw std::runtime_error("the lab has stopped listening");
}

template <class Table, class... Source> void load(size_t offset, const Source&... source) {
    auto table = std::make_unique<Table>();
    fill(*table, source...);
    upload(table.get(), sizeof(Table), offset);
}

// The lab waits for answers, so an error in any thread must end the program.
template <class F> void or_exit(F work) {
    try {
        work();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "chuhe-gpu: %s\n", error.what());
        std::_Exit(1);
    }
}

class Server {
  public:
    void serve(u32 message, u32 bytes) {
        if (message == SEARCH) return search(read_all<Request>(bytes));
        if (latest.valid()) latest.wait();
        if (message == SEATS && memories == nullptr) {
            seats = read_all<u32>(bytes)[0];
            memories = allocate<Memory>(seats);
        } else if (message == POLICY) {
            load<Policy>(offsetof(Tables, policy), read_all<u8>(bytes));
        } else if (message == NET) {
            load<Net>(offsetof(Tables, net), read_all<u8>(bytes));
            salt += 0x61c88646;
        } else if (message == PLAN && !trainer) {
            trainer.emplace(read_all<Plan>(bytes)[0]);
        } else if (message == VALUES && trainer) {
            trainer->set(read_all<Floats>(bytes));
        } else if (message == SAMPLES && trainer) {
            trainer->add(read_all<Sample>(bytes));
        } else if (message == STEPS && trainer) {
            write_all(trainer->take(read_all<Step>(bytes)));
        } else {
            throw std::runtime_error("a message is of an unknown kind, or out of its order");
        }
    }

  private:
    // Batches run side by side, and are answered in their order.
    void search(std::vector<Request> batch) {
        for (const Request& request : batch) {
            if (request.seat >= seats) throw std::runtime_error("a search is for an unknown seat");
        }
        latest =
            std::async(std::launch::async, [this, requests = std::move(batch), earlier = std::move(latest)]() mutable {
                or_exit([&] {
                    std::vector<Answer> answers(requests.size());
                    run_batch(requests, answers, memories, salt);
                    if (earlier.valid()) earlier.get();
                    write_all(answers);
                });
            });
    }

    u32 seats = 0, salt = 0;
    Memory* memories = nullptr;
    std::future<void> latest;
    std::optional<Trainer> trainer;
};

int main() {
    or_exit([] {
        open_device();
        load<Geometry>(offsetof(Tables, geometry));
        Server server;
        for (u32 header[2]; std::fread(header, sizeof header, 1, stdin) == 1;) server.serve(header[0], header[1]);
    });
}
