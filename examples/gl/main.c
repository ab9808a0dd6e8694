/* An OpenGL game that crashes after 180 frames, and leaves its clip under crashes/reports. */
#include <GLFW/glfw3.h>
#include <crashcam_gl.h>
#include <stdio.h>
#include <stdlib.h>

static void draw(int frame, int width, int height)
{
    glViewport(0, 0, width, height);
    glClearColor(.1f, .2f, .3f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glLoadIdentity();
    glRotatef((float)frame, 0, 0, 1);
    glColor3f(1, .6f, .1f);
    glRectf(-.4f, -.4f, .4f, .4f);
}

int main(void)
{
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(640, 360, "crashcam", NULL, NULL) : NULL;
    if (!window) {
        fputs("cannot open an OpenGL window\n", stderr);
        return 1;
    }
    glfwMakeContextCurrent(window);

    /* After a failure `cam` or `capture` is null, every call with it does nothing, and the game runs on. */
    crashcam *cam;
    crashcam_gl *capture = NULL;
    crashcam_result result =
        crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options), .directory = "crashes"}, &cam);
    if (result == CRASHCAM_OK) {
        crashcam_gl_options options = {.struct_size = sizeof options, .get_proc_address = glfwGetProcAddress};
        result = crashcam_gl_create(cam, &options, &capture);
    }
    if (result != CRASHCAM_OK) {
        fprintf(stderr, "no recording: %s\n", crashcam_result_string(result));
    }

    for (int frame = 0; !glfwWindowShouldClose(window); frame++) {
        int width;
        int height;
        glfwGetFramebufferSize(window, &width, &height);
        draw(frame, width, height);
        crashcam_gl_picture picture = {.struct_size = sizeof picture, .width = width, .height = height};
        crashcam_gl_capture(capture, &picture);
        glfwSwapBuffers(window);
        crashcam_gl_poll(capture); /* in case this frame is the last */
        glfwWaitEventsTimeout(1.0 / 90);
        if (frame == 180) {
            abort();
        }
    }

    crashcam_gl_destroy(capture);
    crashcam_stop(cam);
    glfwTerminate();
    return 0;
}
