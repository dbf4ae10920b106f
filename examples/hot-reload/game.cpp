// A game that takes up a retrained tree while it runs. It plays a night each time that Enter is
// pressed, with whatever tree the library then holds.
//
//   btqc build examples/guard.btq -o out
//   btqc compile out/guard.bt -o out/guard.so
//   c++ -Iout examples/hot-reload/game.cpp -ldl -o game && ./game out/guard.so
//
// Then, in another terminal, edit or retrain out/guard.bt and compile it again.
#include <dlfcn.h>
#include <sys/stat.h>

#include <iostream>
#include <string>
#include <utility>

#include "../c-game/gate.h"

// The tree in a shared library, loaded again whenever the file is replaced.
class Brain
{
  public:
    explicit Brain(std::string path) : path(std::move(path))
    {
    }
    Brain(const Brain &) = delete;
    Brain &operator=(const Brain &) = delete;
    ~Brain()
    {
        unload();
    }

    // The memory needs no care: under a new tree it starts afresh. Only the old tree knows what it
    // left running, though, so it is asked to halt that first.
    void refresh(guard_memory &memory, const guard_host &host)
    {
        struct stat file;
        // btqc replaces a file in one step, so what is there is always whole.
        if (stat(path.c_str(), &file) != 0 || (library != nullptr && file.st_ino == loaded))
            return;
        if (library != nullptr)
            abort(&memory, &host);
        unload();
        loaded = file.st_ino;
        std::cout << (load() ? "Loaded " : "Cannot use ") << path << std::endl;
    }

    void think(guard_memory &memory, const guard_inputs &in, const guard_host &host) const
    {
        if (library != nullptr)
            tick(&memory, &in, &host);
    }

  private:
    template <typename Function> bool find(const char *name, Function *&function)
    {
        function = reinterpret_cast<Function *>(dlsym(library, name));
        return function != nullptr;
    }

    bool load()
    {
        decltype(guard_memory_size) *memory_size = nullptr;
        library = dlopen((path[0] == '/' ? path : "./" + path).c_str(), RTLD_NOW);
        if (library != nullptr && find("guard_tick", tick) && find("guard_abort", abort) &&
            find("guard_memory_size", memory_size) &&
            static_cast<size_t>(memory_size()) <= sizeof(guard_memory))
            return true;
        unload();
        return false;
    }

    void unload()
    {
        if (library != nullptr)
            dlclose(library);
        library = nullptr;
    }

    std::string path;
    void *library = nullptr;
    ino_t loaded = 0;
    decltype(guard_tick) *tick = nullptr;
    decltype(guard_abort) *abort = nullptr;
};

int main(int count, char **arguments)
{
    if (count != 2) {
        std::cerr << "usage: game LIBRARY\n";
        return 2;
    }
    Brain brain(arguments[1]);
    Gate gate = gate_new(0);
    guard_memory memory = {};
    const guard_host host = {gate_run, nullptr, &gate};
    std::string line;
    for (uint32_t night = 1; std::getline(std::cin, line); night++) {
        brain.refresh(memory, host);
        gate = gate_new(night);
        bool is_alive = true;
        for (int turn = 0; is_alive && turn < TURNS_IN_A_NIGHT; turn++) {
            brain.think(memory, gate_observe(&gate), host);
            is_alive = gate_raiders_move(&gate);
        }
        std::cout << "Night " << night << ": the guard " << (is_alive ? "lived" : "fell")
                  << ", having beaten " << gate.raiders_beaten << " raiders and fled from "
                  << gate.retreats << "." << std::endl;
    }
    return 0;
}
