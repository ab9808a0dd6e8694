/* The subcommands. Each takes the arguments after its name and returns the process's exit status. */
#ifndef CRASHCAM_CLI_COMMANDS_H
#define CRASHCAM_CLI_COMMANDS_H

int command_run(int count, char **arguments);
int command_save(int count, char **arguments);
int command_recover(int count, char **arguments);
int command_list(int count, char **arguments);
int command_summary(int count, char **arguments);
int command_open(int count, char **arguments);
int command_symbolize(int count, char **arguments);
int command_upload(int count, char **arguments);
int command_doctor(int count, char **arguments);
int command_selftest(int count, char **arguments);
/* The recorder process. The library starts it; people do not. */
int command_record(int count, char **arguments);

#endif
