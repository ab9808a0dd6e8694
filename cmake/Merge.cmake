# A script: merges the ELF files OBJECTS into OUTPUT, with the programs LINKER and OBJCOPY, and makes the hidden
# names local.

# The objects say what they are for. No variable does, because a game can pass -m32 in many ways.
list(GET OBJECTS 0 first)
file(READ "${first}" class OFFSET 4 LIMIT 1 HEX)
file(READ "${first}" machine OFFSET 18 LIMIT 2 HEX)
if(class STREQUAL "01" AND machine STREQUAL "0300")
  set(emulation -m elf_i386)
  # The linker keeps one group of a name. It would keep the game's __x86.get_pc_thunk and drop our local one.
  set(ungroup --remove-section=.group)
endif()

execute_process(COMMAND "${LINKER}" ${emulation} -r -o "${OUTPUT}.whole" ${OBJECTS} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${OBJCOPY}" --localize-hidden ${ungroup} "${OUTPUT}.whole" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${OUTPUT}.whole")
