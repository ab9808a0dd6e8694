/* The parts of victim.c that need C++. */
#include <stdexcept>

extern "C" __attribute__((noinline)) void throw_uncaught(void)
{
    throw std::runtime_error("no level");
}

extern "C" void throw_and_catch(void)
{
    try {
        throw_uncaught();
    } catch (const std::exception &) {
    }
}
