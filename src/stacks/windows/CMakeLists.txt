target_sources(crashcam_core PRIVATE coff.c dbghelp.c job.c minidump.c names.c pdb.c pe.c resolve.c snapshot.c
                                     stand_in.c steps.c symbols.c take.c unwind.c worker.c)
