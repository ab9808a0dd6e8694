/* Preloaded into a game of SDL 2 and OpenGL: writes each picture to the descriptor in CAMERA_FD, as BGRA from the
 * bottom row up, and moves the game's clock on by a thirtieth of a second for each. So the footage is the same on
 * a machine of any speed. */
#include <GL/gl.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FPS = 30, LOOKS_OF_A_SPIN = 1000 };

/* Declared here so that the benchmarks build without SDL's headers. */
typedef struct SDL_Window SDL_Window;
uint32_t SDL_GetTicks(void);
void SDL_Delay(uint32_t ms);
void SDL_GL_SwapWindow(SDL_Window *window);
void SDL_GL_GetDrawableSize(SDL_Window *window, int *width, int *height);

/* A game may sleep or spin until its clock moves. The next picture takes that time back. */
static uint32_t pictures, waited_ms, looks;

uint32_t SDL_GetTicks(void)
{
    waited_ms += ++looks > LOOKS_OF_A_SPIN;
    return pictures * 1000 / FPS + waited_ms;
}

void SDL_Delay(uint32_t ms)
{
    waited_ms += ms;
}

void SDL_GL_SwapWindow(SDL_Window *window)
{
    static FILE *film;
    const char *descriptor = getenv("CAMERA_FD");
    film = film || !descriptor ? film : fdopen(atoi(descriptor), "w");
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    size_t bytes = (size_t)width * (size_t)height * 4;
    void *pixels = malloc(bytes);
    if (!film || !pixels) {
        abort();
    }
    glReadPixels(0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    if (fwrite(pixels, bytes, 1, film) != 1 || fflush(film) != 0) {
        _Exit(0);
    }
    free(pixels);
    pictures++;
    looks = 0;
    waited_ms = waited_ms > 1000 / FPS ? waited_ms - 1000 / FPS : 0;
}
