"""Runs inside gdb, which has stopped at a signal: prints the thread's frames as JSON."""
import json

import gdb

frames = []
frame = gdb.newest_frame()
while frame and len(frames) < 300:
    # gdb makes these up from the debug information; they are not on the stack.
    if frame.type() != gdb.TAILCALL_FRAME:
        place = frame.find_sal()
        frames.append({"pc": frame.pc(), "function": frame.name(), "line": place.line or None,
                       "file": place.symtab.filename.rpartition("/")[2] if place.symtab else None})
    frame = frame.older()
print("FRAMES", json.dumps(frames))
