# find_package(crashcam) gives crashcam::crashcam (shared) and crashcam::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/crashcam-targets.cmake)
