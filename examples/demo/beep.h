/* The demo's sound, played through PulseAudio. With no sound server the game is silent. */
#ifndef BEEP_H
#define BEEP_H

void beep_start(void);
void beep(int hertz);

#endif
