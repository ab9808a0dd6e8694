# crashcam_sentry.h needs sentry-native, which no distribution packages. Every build compiles its game against a
# stub of the SDK's header. scripts/check-sentry-sdk links the game with the real SDK, and runs it.
option(CRASHCAM_SENTRY_SDK "Link sdk_game with an installed sentry-native" OFF)

if(CRASHCAM_SENTRY_SDK)
  find_package(sentry CONFIG REQUIRED)
  crashcam_add_test_program(sdk_game sdk_game.c)
  target_link_libraries(sdk_game PRIVATE test_game sentry::sentry)
  if(sentry_VERSION VERSION_GREATER_EQUAL 0.17)
    target_compile_definitions(sdk_game PRIVATE CRASHCAM_SENTRY_HINTS=1)
  endif()
else()
  add_library(sdk_game OBJECT sdk_game.c)
  target_include_directories(sdk_game PRIVATE stub)
  target_link_libraries(sdk_game PRIVATE test_game)
endif()
