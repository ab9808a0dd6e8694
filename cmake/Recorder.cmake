# The recorder's side. Rooms add their files to crashcam_core; src/cli makes the command from it.

find_package(PkgConfig REQUIRED)
pkg_check_modules(crashcam_ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavutil libswresample)
pkg_check_modules(crashcam_cjson REQUIRED IMPORTED_TARGET libcjson)

add_library(crashcam_core STATIC)
target_link_libraries(crashcam_core PUBLIC crashcam_internal PkgConfig::crashcam_ffmpeg PkgConfig::crashcam_cjson)
