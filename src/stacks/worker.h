/* Where there is no fork, work on debug files is done by a new run of the command. */
#ifndef CRASHCAM_STACKS_WORKER_H
#define CRASHCAM_STACKS_WORKER_H

#define STACK_WORKER_COMMAND "read-stacks"

/* For main, with the arguments after that word. Gives the exit status. */
int stack_worker_main(int count, char **arguments);

#endif
