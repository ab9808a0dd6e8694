# Only the headers: the library is opened when there are stacks to resolve.
find_path(CRASHCAM_LIBDW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)
target_include_directories(crashcam_core SYSTEM PRIVATE ${CRASHCAM_LIBDW_INCLUDE_DIR})
target_sources(crashcam_core PRIVATE build_id.c elfutils.c lookup_dwarf.c lookup_symbols.c maps.c module_files.c names.c
                                     resolve.c seize.c snapshot.c symbols.c take.c unwind.c worker.c)
