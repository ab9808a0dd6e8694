# declarations.h and convert_spirv.h come from scripts/generate-vulkan, so this needs no SDK and no shader compiler.
target_sources(crashcam_game PRIVATE capture.c device.c flights.c formats.c job.c memory.c pipeline.c)
