// The deaths of victim.c that need C++.
#include <algorithm>
#include <cstring>
#include <vector>

extern "C" void die_in_cxx(const char *how);

namespace game
{

static volatile int sink;

template <typename Item> struct Inventory {
    std::vector<Item> items;

    __attribute__((noinline)) Item take(std::size_t slot) const
    {
        return items.at(slot);
    }
};

namespace
{

struct Sorter {
    static int weigh(const int *weight)
    {
        sink = 0;
        return *static_cast<const volatile int *>(weight);
    }
};

} // namespace

__attribute__((noinline)) void sort_loot(std::vector<int *> &loot)
{
    std::sort(loot.begin(), loot.end(), [](int *a, int *b) { return Sorter::weigh(a) < Sorter::weigh(b); });
}

} // namespace game

void die_in_cxx(const char *how)
{
    if (std::strcmp(how, "throw") == 0) {
        game::sink = game::Inventory<int>().take(static_cast<std::size_t>(game::sink));
    } else if (std::strcmp(how, "lambda") == 0) {
        std::vector<int *> loot(static_cast<std::size_t>(game::sink) + 3);
        game::sort_loot(loot);
    }
}
