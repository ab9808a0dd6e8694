add_executable(example_consent main.c)
target_link_libraries(example_consent PRIVATE crashcam::crashcam)
set_target_properties(example_consent PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/examples>)
