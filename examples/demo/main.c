/* An OpenGL game that has never heard of crashcam, for `crashcam run`. A, D and a click steer the ball.
 * It crashes after some seconds. */
#include "beep.h"
#include "bricks.h"

#include <GL/glx.h>
#include <X11/keysym.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static Window open_window(Display *display)
{
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
    XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    if (!visual) {
        return None;
    }
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone),
                                       .event_mask = KeyPressMask | KeyReleaseMask | ButtonPressMask |
                                                     ButtonReleaseMask | PointerMotionMask};
    Window window = XCreateWindow(display, root, 0, 0, BRICKS_WIDTH, BRICKS_HEIGHT, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWEventMask, &attributes);
    XStoreName(display, window, "Bricks");
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    XFree(visual);
    return window;
}

static void steer(Display *display, bricks *game)
{
    while (XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        KeySym key = event.type == KeyPress ? XLookupKeysym(&event.xkey, 0) : NoSymbol;
        if (key == XK_a || key == XK_d || event.type == ButtonPress) {
            bool left = event.type == ButtonPress ? event.xbutton.x < game->x : key == XK_a;
            game->dx = left ? -abs(game->dx) : abs(game->dx);
            beep(220);
        }
    }
}

static void draw(const bricks *game)
{
    bricks_box boxes[BRICKS_MOST_BOXES];
    size_t count = bricks_draw(game, boxes);
    glLoadIdentity();
    glOrtho(0, BRICKS_WIDTH, BRICKS_HEIGHT, 0, -1, 1);
    for (const bricks_box *box = boxes; box < boxes + count; box++) {
        glColor3ub((GLubyte)(box->rgb >> 16), (GLubyte)(box->rgb >> 8), (GLubyte)box->rgb);
        glRecti(box->x, box->y, box->x + box->width, box->y + box->height);
    }
}

int main(void)
{
    Display *display = XOpenDisplay(NULL);
    Window window = display ? open_window(display) : None;
    if (window == None) {
        fputs("bricks: cannot open an OpenGL window\n", stderr);
        return 1;
    }
    beep_start();
    for (bricks game = bricks_start(); game.frame < 3600;) {
        steer(display, &game);
        const char *event = bricks_play(&game);
        if (event) {
            fprintf(stderr, "bricks: %s\n", event);
            beep(440 + 55 * (int)game.broken);
        }
        draw(&game);
        glXSwapBuffers(display, window);
    }
    return 0;
}
