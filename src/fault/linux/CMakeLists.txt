set(sources actions.c copy.c fault.c handler.c held.c notes.c signal_frame.c signal_stack.c tracer.c)
target_sources(crashcam_game PRIVATE ${sources})
# They read and move whole stacks, redzones and all, and can be entered with another's thread pointer.
set_source_files_properties(${sources} TARGET_DIRECTORY crashcam_game PROPERTIES
                            COMPILE_OPTIONS "-fno-sanitize=all;-fno-stack-protector")
# Binding a function at its first call takes kilobytes of stack, which a game's signal stack may not have.
target_compile_options(crashcam_game PRIVATE -fno-plt)
