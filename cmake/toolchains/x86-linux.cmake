# Cross-compiles the library for 32-bit x86 on 64-bit Debian or Ubuntu, where its tests run as they are.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
# The kernel's headers are the same for both. Only gcc-multilib, which conflicts with every cross compiler, would
# put them on the 32-bit search path.
set(CMAKE_C_FLAGS_INIT "-m32 -idirafter/usr/include/x86_64-linux-gnu")
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/i386-linux-gnu/pkgconfig)
